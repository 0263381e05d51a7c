package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"brethren/internal/textfile"
)

// ConfigFlag is the flag that names the config file.
const ConfigFlag = "config"

// Annotations on flags.
const (
	confidential     = "brethren-confidential"
	flagOnly         = "brethren-command-line"
	notOnCommandLine = "brethren-inherited"
)

// Confidential adds a setting that is refused on the command line, which every user of a machine can read.
// Errors never quote its value.
func Confidential(flags *pflag.FlagSet, value *string, name string) {
	flags.StringVar(value, name, "", "")
	flag := flags.Lookup(name)
	flag.Hidden = true
	flag.Annotations = map[string][]string{confidential: nil}
}

// FlagOnly keeps the named flags out of the environment and the config file.
// It suits those that describe one run, such as an output file.
func FlagOnly(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		annotate(flags.Lookup(name), flagOnly)
	}
}

// OnCommandLine reports whether the user typed the flag. Flag.Changed is true
// for the other sources as well.
func OnCommandLine(flags *pflag.FlagSet, name string) bool {
	flag := flags.Lookup(name)
	return flag != nil && flag.Changed && !has(flag, notOnCommandLine)
}

// Variable is the environment variable of a flag.
func Variable(flag string) string {
	return "BRETHREN_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// Path returns the config file that a command reads, which may not exist, and
// whether the user named it.
func Path(command *cobra.Command) (path string, named bool) {
	if flag := command.Flags().Lookup(ConfigFlag); flag != nil && flag.Value.String() != "" {
		return flag.Value.String(), true
	}
	if path := os.Getenv(Variable(ConfigFlag)); path != "" {
		return path, true
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", false
	}
	return filepath.Join(dir, "brethren", "brethren.yaml"), false
}

// MayCreateConfig lets a command that writes the config file run before the file exists.
func MayCreateConfig(command *cobra.Command) {
	command.Annotations = map[string]string{ConfigFlag: "may be missing"}
}

// Apply sets the flags that were not on the command line. In the config file, a key in the command's
// section (worker, or bench.scaling) overrides one at the top level.
func Apply(command *cobra.Command) error {
	path, named := Path(command)
	file, err := read(path, Keys(command.Root()))
	if errors.Is(err, fs.ErrNotExist) && (!named || command.Annotations[ConfigFlag] != "") {
		file, err = viper.New(), nil
	}
	if err != nil {
		return fmt.Errorf("config file %s: %w", path, err)
	}
	var errs []error
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		switch {
		case flag.Changed && has(flag, confidential):
			errs = append(errs, fmt.Errorf("--%s would show in the list of processes: set %s, or use --%s-file",
				flag.Name, Variable(flag.Name), flag.Name))
		case !flag.Changed && settable(flag):
			errs = append(errs, fill(command, flag, file, path))
		}
	})
	return errors.Join(errs...)
}

// Keys lists, in order, every key that a config file may hold.
func Keys(command *cobra.Command) []string {
	var keys []string
	add := func(flag *pflag.Flag) {
		if settable(flag) {
			keys = append(keys, keysOf(command, flag.Name)...)
		}
	}
	command.LocalFlags().VisitAll(add)
	command.InheritedFlags().VisitAll(add)
	for _, child := range command.Commands() {
		if child.Name() != "completion" {
			keys = append(keys, Keys(child)...)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// keysOf returns the keys that can set a command's flag, the most specific first.
func keysOf(command *cobra.Command, flag string) []string {
	var keys []string
	for path := strings.Fields(command.CommandPath())[1:]; len(path) > 0; path = path[:len(path)-1] {
		keys = append(keys, strings.Join(path, ".")+"."+flag)
	}
	return append(keys, flag)
}

func read(path string, known []string) (*viper.Viper, error) {
	text, err := textfile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file := viper.New()
	file.SetConfigType("yaml")
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".json" || extension == ".toml" {
		file.SetConfigType(extension[1:])
	}
	// Bytes that are not UTF-8 do no harm in a comment.
	if err := file.ReadConfig(strings.NewReader(strings.ToValidUTF8(text, "\uFFFD"))); err != nil {
		return nil, err
	}
	for _, key := range file.AllKeys() {
		if strings.Contains(fmt.Sprint(file.Get(key)), "\uFFFD") {
			return nil, fmt.Errorf("the value of %q is not UTF-8: save the file as UTF-8", key)
		}
		emptySection := file.Get(key) == nil &&
			slices.ContainsFunc(known, func(k string) bool { return strings.HasPrefix(k, key+".") })
		if !emptySection && !slices.Contains(known, key) {
			return nil, fmt.Errorf("unknown setting %q: keys are the names of flags, such as log-level", key)
		}
	}
	return file, nil
}

func fill(command *cobra.Command, flag *pflag.Flag, file *viper.Viper, path string) error {
	if text := os.Getenv(Variable(flag.Name)); text != "" {
		return set(flag, Variable(flag.Name), text)
	}
	for _, key := range keysOf(command, flag.Name) {
		switch value := file.Get(key).(type) {
		case nil, map[string]any: // absent, or a section of the same name
		case []any:
			return set(flag, key+" in "+path, value...)
		default:
			return set(flag, key+" in "+path, value)
		}
	}
	return nil
}

func set(flag *pflag.Flag, source string, values ...any) error {
	if _, isList := flag.Value.(pflag.SliceValue); !isList && len(values) != 1 {
		return fmt.Errorf("%s takes one value, not a list", source)
	}
	for _, value := range values {
		if _, isText := value.(string); !isText && has(flag, confidential) {
			return fmt.Errorf("%s must be in quotes, or it is read as a number", source)
		}
		text := fmt.Sprint(value)
		if number, ok := value.(float64); ok {
			text = strconv.FormatFloat(number, 'f', -1, 64)
		}
		if err := flag.Value.Set(text); err != nil {
			return fmt.Errorf("%s: %q is not a valid %s: %w", source, text, flag.Value.Type(), err)
		}
	}
	flag.Changed = true
	annotate(flag, notOnCommandLine)
	return nil
}

func settable(flag *pflag.Flag) bool {
	return !has(flag, flagOnly) && !has(flag, cobra.FlagSetByCobraAnnotation) && flag.Name != ConfigFlag
}

func has(flag *pflag.Flag, annotation string) bool {
	_, ok := flag.Annotations[annotation]
	return ok
}

func annotate(flag *pflag.Flag, annotation string) {
	if flag.Annotations == nil {
		flag.Annotations = map[string][]string{}
	}
	flag.Annotations[annotation] = nil
}
