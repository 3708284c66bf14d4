package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"botaudit/internal/spell"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// File is a config file. Each site has the defaults merged in already.
type File struct {
	Defaults Settings
	Sites    []Settings
}

type acceptEntry struct {
	ID      string          `toml:"id"`
	URL     string          `toml:"url"`
	Reason  string          `toml:"reason"`
	Expires *toml.LocalDate `toml:"expires"`
}

// acceptTables is the part of a table that is not a flag.
type acceptTables[Entry any] struct {
	Accept []Entry `toml:"accept"`
}

// layout is a file's tables, without their settings.
type layout[Entry any] struct {
	Accept   []Entry               `toml:"accept"`
	Defaults acceptTables[Entry]   `toml:"defaults"`
	Sites    []acceptTables[Entry] `toml:"site"`
}

// tomlTable is a table's keys, before each is parsed into its field.
type tomlTable = map[string]any

var tableNames = []string{"accept", "defaults", "site"}

// fileReader turns one file's TOML into settings.
type fileReader struct {
	folder string
	known  *table
}

// ReadFile reads a TOML file whose keys are flag names: at the top, under [defaults] and in each [[site]].
func ReadFile(path string) (File, error) {
	data, err := readText(path)
	if err != nil {
		return File{}, err
	}
	file, err := fileReader{folder: filepath.Dir(path), known: new(Settings).declarations()}.decode(data)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func (r fileReader) decode(data []byte) (file File, err error) {
	tables, err := r.decodeLayout(data)
	if err != nil {
		return file, err
	}
	var top tomlTable
	var nested struct {
		Defaults tomlTable   `toml:"defaults"`
		Sites    []tomlTable `toml:"site"`
	}
	if err := cmp.Or(toml.Unmarshal(data, &top), toml.Unmarshal(data, &nested)); err != nil {
		return file, explainSyntax(err)
	}
	base, err := r.over(Settings{}, top, tables.Accept)
	if err != nil {
		return file, err
	}
	file.Defaults, err = r.over(base, nested.Defaults, tables.Defaults.Accept)
	if err != nil {
		return file, err
	}
	for i, values := range nested.Sites {
		s, err := r.over(file.Defaults, values, tables.Sites[i].Accept)
		if err != nil {
			return file, fmt.Errorf("[[site]] %d: %w", i+1, err)
		}
		file.Sites = append(file.Sites, s)
	}
	return file, nil
}

// decodeLayout also refuses unknown keys, with their lines.
func (r fileReader) decodeLayout(data []byte) (tables layout[acceptEntry], err error) {
	keys, err := decodeListingOthers(data, &tables)
	if err != nil {
		return tables, err
	}
	// The library does not say whether a key is inside an inline [[accept]] table. So the file is decoded again
	// with acceptances that take any key, and the keys that are then no longer listed are inside one.
	outsideAccept, err := decodeListingOthers(data, new(layout[tomlTable]))
	if err != nil {
		return tables, err
	}
	for i, key := range keys {
		inAccept := i >= len(outsideAccept) || key != outsideAccept[i]
		if problem := r.problemWith(key.name, inAccept); problem != "" {
			return tables, fmt.Errorf("line %d: %s", key.line, problem)
		}
	}
	return tables, nil
}

type placedKey struct {
	name         string
	line, column int
}

// decodeListingOthers decodes a file's tables, and returns the keys that they have no field for, in the file's order.
func decodeListingOthers[Entry any](data []byte, tables *layout[Entry]) (keys []placedKey, err error) {
	err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(tables)
	others, is := errors.AsType[*toml.StrictMissingError](err)
	if !is {
		return nil, explainSyntax(err)
	}
	for _, other := range others.Errors {
		path := other.Key()
		for _, parents := range [][]string{{"defaults", "site"}, {"accept"}} {
			if len(path) > 1 && slices.Contains(parents, strings.ToLower(path[0])) {
				path = path[1:]
			}
		}
		line, column := other.Position()
		keys = append(keys, placedKey{path[0], line, column})
	}
	return keys, nil
}

// problemWith returns nothing for a setting that is in its place.
func (r fileReader) problemWith(key string, inAccept bool) string {
	_, isSetting := r.known.find(strings.ToLower(key))
	switch {
	case isSetting && inAccept:
		return key + " is under [[accept]]; move it above that line"
	case isSetting:
		return ""
	}
	names := []string{"id", "url", "reason", "expires"}
	if !inAccept {
		names = slices.Clone(tableNames)
		for _, setting := range r.known.settings {
			names = append(names, setting.Name)
		}
	}
	nearest, _ := spell.Nearest(key, names)
	return fmt.Sprintf("unknown key %q: did you mean %s?", key, nearest)
}

// explainSyntax quotes nothing of the file, since a line may hold a secret.
func explainSyntax(err error) error {
	malformed, is := errors.AsType[*toml.DecodeError](err)
	if !is {
		return err
	}
	line, _ := malformed.Position()
	reason := strings.TrimPrefix(malformed.Error(), "toml: ")
	switch {
	case strings.Contains(reason, "struct"), strings.Contains(reason, "config."): // the library names a Go type
		reason = "write the tables as [defaults], [[site]] and [[accept]], with id, url and reason in quotes"
	case strings.Contains(reason, "U+00C2"), strings.Contains(reason, "U+00E2"), strings.Contains(reason, "U+00EF"): // their first bytes in UTF-8
		reason = "a curly quote, a no-break space or a full-width sign is in the way; type it again in plain ASCII"
	case strings.Contains(reason, "escape"):
		reason += `; put a value that has \ in single quotes`
	}
	return fmt.Errorf("line %d: %s", line, reason)
}

// over returns one table's settings over those of base.
func (r fileReader) over(base Settings, values tomlTable, accept []acceptEntry) (Settings, error) {
	var layer Settings
	for _, key := range slices.Sorted(maps.Keys(values)) {
		setting, found := r.known.find(strings.ToLower(key))
		if !found {
			continue // one of tableNames
		}
		texts, err := r.texts(setting, values[key])
		if err != nil {
			return layer, err
		}
		if err := layer.Set(setting.Name, texts...); err != nil {
			return layer, err
		}
	}
	if layer.Has("base-url") && layer.Has("url") && !strings.Contains(layer.URL, "://") {
		layer.URL = r.beside(layer.URL)
	}
	for _, entry := range accept {
		if entry.ID == "" || entry.Reason == "" {
			return layer, errors.New("each [[accept]] needs an id and a reason")
		}
		acceptance := site.Acceptance{ID: entry.ID, URL: entry.URL, Reason: entry.Reason}
		if entry.Expires != nil {
			acceptance.Expires = entry.Expires.AsTime(time.Local).AddDate(0, 0, 1) // it holds through that day
		}
		layer.Accept = append(layer.Accept, acceptance)
	}
	merged := Merge(base, layer)
	return merged, merged.Validate()
}

// texts gives a TOML value as it would be typed after its flag, so that quoted numbers and a lone item for a list both work.
func (r fileReader) texts(setting setting, value any) (texts []string, err error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		if _, isTable := item.(tomlTable); isTable {
			return nil, fmt.Errorf("%s takes text, as on the command line, not a table", setting.Name)
		}
		texts = append(texts, r.locate(setting, fmt.Sprint(item)))
	}
	return texts, nil
}

// locate makes a path relative to the config file, wherever cron starts the command.
func (r fileReader) locate(setting setting, value string) string {
	if path, isFile := strings.CutPrefix(value, fromFile); isFile && setting.has(isSecret) {
		return fromFile + r.beside(path)
	}
	if !setting.has(isPath) || value == "-" || value == "" || strings.Contains(value, "://") || IsReference(value) {
		return value
	}
	if view, path := SplitOutput(value); view != "" && setting.Name == "output" {
		return string(view) + "=" + r.beside(path)
	}
	if bot, path, found := strings.Cut(value, "="); found && setting.Name == "bot-ranges" {
		return bot + "=" + r.beside(path)
	}
	return r.beside(value)
}

func (r fileReader) beside(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.folder, path)
}

// For returns the settings for a site given by name or URL. With none given, that is the only site,
// if there is just one. Any other site gets the defaults.
func (f File) For(wanted string) (s Settings, listed bool, err error) {
	if wanted == "" && len(f.Sites) == 1 {
		return f.Sites[0], true, nil
	}
	start, _ := weburl.ParseTyped(weburl.WithoutSecrets(wanted))
	var matches []Settings
	for _, candidate := range f.Sites {
		if wanted != "" && candidate.Name == wanted {
			return candidate, true, nil
		}
		if resolved, err := candidate.Resolve(); err == nil && resolved.Start == start {
			matches = append(matches, candidate)
		}
	}
	switch len(matches) {
	case 0:
		return f.Defaults, false, nil
	case 1:
		return matches[0], true, nil
	}
	// Taking the first could pass staging off as the live site.
	return s, false, fmt.Errorf("more than one [[site]] is %s; choose by name: %s", start, File{Sites: matches}.Names())
}

// Names lists the sites, for a message.
func (f File) Names() string {
	var names []string
	for _, s := range f.Sites {
		if resolved, err := s.Resolve(); err == nil {
			names = append(names, resolved.Site())
		} else if s.Name != "" {
			names = append(names, s.Name)
		}
	}
	return strings.Join(names, ", ")
}
