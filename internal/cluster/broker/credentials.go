package broker

import (
	"fmt"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"brethren/internal/textfile"
)

// ReadCredentials reads the login for an external broker: a .creds file as nsc
// writes it (a user's JWT and seed), or a user's NKey seed alone.
func ReadCredentials(path string) (nats.Option, error) {
	text, err := textfile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	contents := []byte(strings.ReplaceAll(text, "\r\n", "\n") + "\n")
	pair, err := nkeys.ParseDecoratedUserNKey(contents)
	if err != nil {
		return nil, fmt.Errorf("%s is neither a NATS .creds file nor a user's NKey seed: %w", path, err)
	}
	if strings.Contains(text, "BEGIN NATS USER JWT") {
		return nats.UserCredentialBytes(contents), nil
	}
	public, err := pair.PublicKey()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return nats.Nkey(public, pair.Sign), nil
}
