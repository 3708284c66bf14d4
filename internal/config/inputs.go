package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"botaudit/report"
	"botaudit/robots"
)

// Load reads the draft, the URL list and the redirect map that the settings name. "-" is stdin.
func (s Settings) Load(stdin io.Reader) (Settings, error) {
	err := s.Validate()
	if err != nil {
		return s, err
	}
	if s.StandardInputs() > 1 {
		return s, errors.New("only one of robots-file, urls and redirects can be standard input")
	}
	if s.RobotsFile != "" && s.Draft == nil {
		s.Draft, err = ReadRobots(s.RobotsFile, stdin)
		if err != nil {
			return s, err
		}
	}
	err = s.loadLists(stdin)
	return s, err
}

// StandardInputs counts the files that are given as "-".
func (s Settings) StandardInputs() (count int) {
	for _, path := range []string{s.RobotsFile, s.URLsFile, s.RedirectsFile} {
		if path == "-" {
			count++
		}
	}
	return count
}

// ReadRobots reads a robots.txt up to the size limit, and one byte more to show that it is too long.
func ReadRobots(path string, stdin io.Reader) ([]byte, error) {
	return readInput(path, stdin, func(r io.Reader) ([]byte, error) {
		body, err := io.ReadAll(io.LimitReader(r, robots.MaxSize+1))
		if err == nil && isOtherFile(body) {
			return nil, errors.New("it is not a robots.txt, since it has no User-agent, Allow, Disallow or Sitemap line")
		}
		return body, err
	})
}

var (
	// robotsLine is any name before a colon, as bots read it, or a known name that lacks its colon. A URL is neither.
	robotsLine  = regexp.MustCompile(`(?im)(^|\r)[^#,/\n]{0,40}([:：]([^/]|/[^/]|/?$)|(agent|low|sitemap)[ \t])`)
	contentLine = regexp.MustCompile(`(?m)^[ \t]*[^#\s]`)
)

// isOtherFile reports whether a text, such as a list of URLs, was given in place of a robots.txt. It would pass as one that allows everything.
// A web page and UTF-16 are left to lint, which has findings for them.
func isOtherFile(body []byte) bool {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	isLeftToLint := bytes.HasPrefix(body, []byte("<")) || bytes.IndexByte(body, 0) >= 0
	return !isLeftToLint && contentLine.Match(body) && !robotsLine.Match(body)
}

// ReadLogo reads an image for the HTML report.
func ReadLogo(path string) ([]byte, error) {
	return readInput(path, strings.NewReader(""), report.ReadLogo)
}

func readInput[T any](path string, stdin io.Reader, read func(io.Reader) (T, error)) (result T, err error) {
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return result, err
		}
		defer func() { _ = file.Close() }()
		stdin = file
	}
	result, err = read(stdin)
	if err != nil {
		return result, fmt.Errorf("%s: %w", path, err)
	}
	return result, nil
}

// readText returns a file as UTF-8, going by its byte order mark.
func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	return text, err
}

// SplitOutput splits an output given as VIEW=FILE. Any other is a path alone.
func SplitOutput(value string) (report.View, string) {
	name, path, found := strings.Cut(value, "=")
	if view, err := report.ParseView(name); found && err == nil && view != "" {
		return view, path
	}
	return "", value
}
