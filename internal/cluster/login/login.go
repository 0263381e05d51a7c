// Package login saves a cluster's address and secret in the user's config file, and preserves the rest of
// that file.
package login

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"brethren/internal/outfile"
	"brethren/internal/textfile"
)

// Login is what a client needs to use a cluster. The zero value is none.
type Login struct{ Connect, Secret, CAFile string }

// Save replaces any earlier login in the config file, and makes the file readable only by its owner.
func (l Login) Save(path string) error {
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".json" || extension == ".toml" {
		return fmt.Errorf("login edits only YAML: set connect and secret in %s yourself", path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // dotfiles are often links
	}
	text, err := textfile.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	edited, err := l.edit(text)
	if err != nil {
		return fmt.Errorf("config file %s: %w", path, err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// The new file takes the old one's mode.
	if err := os.Chmod(path, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return outfile.WriteFile(path, edited, 0o600)
}

func (l Login) edit(text string) ([]byte, error) {
	if err := textfile.CheckUTF8(text); err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		// The file has only comments, which the parser would drop.
		text = strings.TrimSpace(text)
		if text != "" {
			out.WriteString(text + "\n\n")
		}
		document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	}
	settings := document.Content[0]
	if settings.Kind != yaml.MappingNode {
		return nil, errors.New("it is not a list of settings")
	}
	set(settings, "connect", l.Connect)
	set(settings, "secret", l.Secret)
	set(settings, "secret-file", "") // it would win over the secret
	set(settings, "tls-ca", l.CAFile)
	if len(settings.Content) == 0 {
		return append(out.Bytes(), document.HeadComment+"\n"+settings.FootComment+"\n"+document.FootComment...), nil
	}
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&document), encoder.Close())
	return out.Bytes(), err
}

// set gives a key its value, or removes it for "", keeping the comments above it.
func set(mapping *yaml.Node, key, value string) {
	at := 0
	for at < len(mapping.Content) && !strings.EqualFold(mapping.Content[at].Value, key) {
		at += 2
	}
	switch found := at < len(mapping.Content); {
	case found && value == "":
		mapping.FootComment = strings.TrimSpace(mapping.FootComment + "\n" + mapping.Content[at].HeadComment)
		mapping.Content = slices.Delete(mapping.Content, at, at+2)
	case found:
		mapping.Content[at+1].SetString(value)
	case value != "":
		mapping.Content = append(mapping.Content, new(yaml.Node), new(yaml.Node))
		mapping.Content[at].SetString(key)
		mapping.Content[at+1].SetString(value)
	}
}
