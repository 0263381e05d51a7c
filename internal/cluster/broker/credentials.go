package broker

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"brethren/internal/textfile"
)

// ReadCredentials reads the login for an external broker: a .creds file as nsc writes it (a user's JWT and
// seed), or a user's NKey seed alone. A JWT expires, so a .creds file is read again for every connection.
func ReadCredentials(path string) (nats.Option, error) {
	contents, pair, err := readCredentials(path)
	if err != nil {
		return nil, err
	}
	if !bytes.Contains(contents, []byte("BEGIN NATS USER JWT")) {
		public, err := pair.PublicKey()
		return nats.Nkey(public, pair.Sign), err
	}
	token := func() (string, error) {
		contents, _, err := readCredentials(path)
		if err != nil {
			return "", err
		}
		return nkeys.ParseDecoratedJWT(contents)
	}
	sign := func(nonce []byte) ([]byte, error) {
		_, pair, err := readCredentials(path)
		if err != nil {
			return nil, err
		}
		return pair.Sign(nonce)
	}
	return nats.UserJWT(token, sign), nil
}

func readCredentials(path string) (contents []byte, pair nkeys.KeyPair, err error) {
	text, err := textfile.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	contents = []byte(strings.ReplaceAll(text, "\r\n", "\n") + "\n")
	pair, err = nkeys.ParseDecoratedUserNKey(contents)
	if err != nil {
		return nil, nil, fmt.Errorf("%s is neither a NATS .creds file nor a user's NKey seed: %w", path, err)
	}
	return contents, pair, nil
}
