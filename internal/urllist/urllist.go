// Package urllist reads lists of URLs and redirect maps as people save them: as plain text, CSV or TSV, a zip of such files, or a workbook.
package urllist

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxInputBytes is the size of the largest input that Read takes.
const maxInputBytes = 1 << 30

var (
	errNoURLs = errors.New(`found no URL: give one a line, as https://example.com/page or /page, or a CSV export with a column named "URL"`)
	errBinary = errors.New(`this is not a text file: unpack a .gz, and save an .xls or other file as .xlsx or "CSV UTF-8"`)
)

// Entry is a URL as it was written, and the line it is on, counted from 1.
type Entry struct {
	URL      string
	Line     int
	Reported string // Search Console's reason for listing it
	Target   string // in a redirect map, where it must land
	Gone     bool   // a redirect map says that it was deleted on purpose
}

// Kind is what a file is read as.
type Kind uint8

// The kinds.
const (
	List        Kind = iota // one column of URLs
	RedirectMap             // old URLs and, optionally, where each must land
)

// Read returns the URLs of a text file, a zip of CSV files or a workbook, in input order and with duplicates.
// A value in a URL's place that is no URL is an error, and so is input without any URL.
func Read(r io.Reader, kind Kind) ([]Entry, error) {
	data, err := readAtMost(r, maxInputBytes)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte(zipSignature)) {
		return kind.readArchive(data, maxUnpackedBytes)
	}
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	return kind.readPart(kind.newPart("", text))
}

func (k Kind) readPart(p part) (entries []Entry, err error) {
	switch {
	case p.isOverview():
		return nil, errOverview
	case p.shape.width > 1:
		entries, err = k.readTable(p.text, p.shape)
	default:
		entries, err = readList(p.text, p.shape)
	}
	if err == nil && k == RedirectMap {
		err = refusePatterns(entries)
	}
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, errNoURLs
	}
	return entries, nil
}

func readAtMost(r io.Reader, maxBytes int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(maxBytes)+1))
	if err == nil && len(data) > maxBytes {
		return nil, tooLarge(maxBytes)
	}
	return data, err
}

func tooLarge(maxBytes int) error {
	return fmt.Errorf("the list is larger than %s: split it into several files", humanize.IBytes(uint64(maxBytes)))
}

// decode leaves bytes that are not UTF-8 as they are: they only matter in a URL.
func decode(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", errBinary
	}
	return strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n"), nil
}
