package secret

import (
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"brethren/internal/outfile"
	"brethren/internal/textfile"
)

// Secret is a password that prints as "[hidden]". The zero value means no secret.
type Secret struct {
	// text sits behind a pointer so that printing a struct that holds a Secret
	// in an unexported field shows an address.
	text *string
}

// New returns a secret, without surrounding white space.
func New(text string) Secret {
	text = strings.TrimSpace(text)
	if text == "" {
		return Secret{}
	}
	return Secret{&text}
}

// LoadOrCreate returns the secret in a file. If the file is missing, it writes a random secret there,
// readable only by its owner.
func LoadOrCreate(path string) (Secret, error) {
	text, err := textfile.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		text = strings.ToLower(rand.Text()) + "\n"
		err = outfile.WriteFile(path, []byte(text), 0o600)
	}
	if err != nil {
		return Secret{}, fmt.Errorf("keeping the secret: %w", err)
	}
	s := New(text)
	if !s.IsSet() {
		return s, fmt.Errorf("%s is empty: remove it, and a new secret is made", path)
	}
	return s, nil
}

// IsSet reports whether there is a secret.
func (s Secret) IsSet() bool { return s.text != nil }

// Reveal returns the secret itself, which is the API's bearer token.
func (s Secret) Reveal() string {
	if s.text == nil {
		return ""
	}
	return *s.text
}

func (s Secret) String() string { return "[hidden]" }

// GossipKey is memberlist's AES-256 key, and nil with no secret.
func (s Secret) GossipKey() []byte { return s.derive("brethren gossip 1") }

// BrokerSeed is the Ed25519 seed that signs the broker's challenge, and nil
// with no secret.
func (s Secret) BrokerSeed() []byte { return s.derive("brethren broker 1") }

func (s Secret) derive(purpose string) []byte {
	if s.text == nil {
		return nil
	}
	key, err := hkdf.Key(sha256.New, []byte(*s.text), nil, purpose, 32)
	if err != nil {
		panic(err) // only a key of thousands of bytes fails
	}
	return key
}
