// Package accesslog counts bots' hits in a site's access logs. It keeps nothing about visitors,
// and no error of its quotes a line.
package accesslog

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"botaudit/site"
)

// Options say which logs to read, and how to verify the bots in them.
type Options struct {
	Files  []string // paths and globs
	Format string   // an nginx log_format; by default the format is recognised
	Ranges []string // each BOT=FILE
	// Verify allows the only use of the network: to fetch the vendors' address files, and to ask DNS.
	Verify bool
	Proxy  *url.URL // by default, from the environment
	Notice func(string)
}

// Source is some log files whose format is known.
type Source struct {
	options   Options
	templates []*template
	ranges    map[string][]netip.Prefix // by the bot's token, in lower case
	files     []*logFile                // in order of their first bot's hit
	network   network
}

type logFile struct {
	path string
	// firstHit is the first line with a bot's name. If another file has that line, the two overlap from there on.
	firstHit   []byte
	firstHitAt site.Timestamp
}

// Prepare checks the format and the address files, without opening any log.
func Prepare(options Options) (s *Source, err error) {
	s = &Source{options: options, network: defaultNetwork(options.Proxy)}
	formats := builtInFormats
	if options.Format != "" && options.Format != "combined" {
		formats = []string{options.Format}
	}
	for _, format := range formats {
		t, err := compile(format)
		if err == nil && len(formats) == 1 {
			err = t.lacking()
		}
		if err != nil {
			return nil, fmt.Errorf("log-format: %w", err)
		}
		s.templates = append(s.templates, t)
	}
	s.ranges, err = readRanges(options.Ranges)
	return s, err
}

// Open finds the files, and reads enough of each to refuse one that cannot show bots.
func Open(ctx context.Context, options Options) (*Source, error) {
	s, err := Prepare(options)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, pattern := range options.Files {
		matches, _ := filepath.Glob(pattern)
		if _, err := os.Stat(pattern); err == nil {
			matches = []string{pattern}
		}
		if len(matches) == 0 {
			return nil, fmt.Errorf("logs: no file matches %s", pattern)
		}
		paths = append(paths, matches...)
	}
	agents := newAgents(nil)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		file := &logFile{path: path}
		if _, err := s.read(ctx, path, func(line []byte, e *entry) bool {
			if agents.name(e.fields[fieldAgent]).bot != nil {
				file.firstHit, file.firstHitAt = bytes.Clone(line), e.at
			}
			return file.firstHit == nil
		}); err != nil {
			return nil, err
		}
		s.files = append(s.files, file)
	}
	slices.SortStableFunc(s.files, func(a, b *logFile) int { return cmp.Compare(a.firstHitAt, b.firstHitAt) })
	return s, nil
}

const (
	maxLineLength = 256 << 10
	// maxUnreadAtStart is how many unreadable lines a file may begin with before it is refused.
	maxUnreadAtStart = 10_000
)

// read hands each request of a file to take, for as long as that returns true.
func (s *Source) read(ctx context.Context, path string, take func(line []byte, e *entry) bool) (unread int, err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return 0, fmt.Errorf("logs: %s is a folder or a pipe; name the files themselves, as in '/var/log/nginx/access.log*'", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return 0, fmt.Errorf("logs: %w", err)
	}
	defer func() { _ = file.Close() }()
	lines, err := decode(file)
	p, read := parser{templates: s.templates, latest: time.Now().Add(24 * time.Hour).Unix()}, 0
	for err == nil && (read > 0 || unread < maxUnreadAtStart) {
		var line []byte
		line, err = lines.ReadSlice('\n')
		for errors.Is(err, bufio.ErrBufferFull) {
			line = []byte("too long") // no format fits this, so it counts as unread
			_, err = lines.ReadSlice('\n')
		}
		line = trim(line)
		switch {
		case read+unread == 0 && bytes.Contains(line, []byte("\r")):
			return 0, fmt.Errorf("logs: %s: it is not plain or gzip text with lines that end in LF or CRLF", path)
		case p.isComment(line):
		case !p.parse(line):
			unread++
		case !take(line, &p.entry):
			return unread, nil
		default:
			read++
		}
		if (read+unread)%4096 == 0 {
			err = cmp.Or(err, ctx.Err())
		}
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
	case read > 0 || unread == 0:
		return unread, nil
	case p.lacksAgents:
		err = errNoAgents
	case len(s.templates) == 1:
		err = errors.New("no line fits log-format")
	default:
		err = errors.New("it is no access log of a known format, plain or gzip; describe its lines with --log-format")
	}
	return unread, fmt.Errorf("logs: %s: %w", path, err)
}

// decode undoes gzip and UTF-16, going by the first bytes.
func decode(file io.Reader) (*bufio.Reader, error) {
	lines := bufio.NewReaderSize(file, maxLineLength)
	if start, _ := lines.Peek(2); string(start) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(lines)
		if err != nil {
			return nil, err
		}
		lines = bufio.NewReaderSize(unzipped, maxLineLength)
	}
	if start, _ := lines.Peek(2); string(start) == "\xff\xfe" || string(start) == "\xfe\xff" {
		lines = bufio.NewReaderSize(transform.NewReader(lines, unicode.BOMOverride(transform.Nop)), maxLineLength)
	}
	return lines, nil
}

// trim takes off the line's end, a byte order mark, and the zeros that a log begins with after it was truncated.
func trim(line []byte) []byte {
	for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	return bytes.TrimLeft(bytes.TrimPrefix(line, []byte("\uFEFF")), "\x00")
}
