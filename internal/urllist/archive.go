package urllist

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	zipSignature = "PK\x03\x04"
	// maxUnpackedBytes bounds what a zip or workbook may grow to, however small the file.
	maxUnpackedBytes = 256 << 20
	maxParts         = 200
)

var errTooManyParts = fmt.Errorf("there are more than %d files or sheets in it: save the one to read as a file of its own", maxParts)

func damaged(err error) error {
	return fmt.Errorf("the zip or workbook is damaged or encrypted: %w", err)
}

func (k Kind) readArchive(data []byte, maxBytes int) ([]Entry, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is unpacked to disk by its name
		return nil, damaged(err)
	}
	// The reader refuses a file that is longer than it declares.
	room := uint64(maxBytes)
	for _, file := range archive.File {
		if file.UncompressedSize64 > room {
			return nil, tooLarge(maxBytes)
		}
		room -= file.UncompressedSize64
	}
	has := func(name string) bool {
		return slices.ContainsFunc(archive.File, func(file *zip.File) bool { return file.Name == name })
	}
	var parts []part
	switch {
	case has("[Content_Types].xml"):
		parts, err = k.worksheets(data, maxBytes)
	case has("content.xml"), has("Index/Document.iwa"):
		err = errors.New(`an .ods or .numbers file is not read: save it as .xlsx or "CSV UTF-8"`)
	default:
		parts, err = k.zippedFiles(archive)
	}
	if err != nil {
		return nil, err
	}
	return k.readParts(parts)
}

func (k Kind) zippedFiles(archive *zip.Reader) (parts []part, err error) {
	for _, file := range archive.File {
		if !isTextFile(file.Name) {
			continue
		}
		content, err := file.Open()
		if err != nil {
			return nil, damaged(err)
		}
		data, err := readAtMost(content, maxUnpackedBytes)
		if err != nil {
			return nil, damaged(err)
		}
		parts, err = k.appendFile(parts, file.Name, data)
		if err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// ReadFolder is Read for a zip that has been unpacked, as some browsers do with a download.
func ReadFolder(folder fs.FS, kind Kind) ([]Entry, error) {
	files, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	var parts []part
	room := int64(maxUnpackedBytes)
	for _, file := range files {
		info, err := file.Info()
		if err != nil {
			return nil, err
		}
		if !info.Mode().IsRegular() || !isTextFile(file.Name()) {
			continue
		}
		room -= info.Size()
		if room < 0 {
			return nil, tooLarge(maxUnpackedBytes)
		}
		data, err := fs.ReadFile(folder, file.Name())
		if err != nil {
			return nil, err
		}
		parts, err = kind.appendFile(parts, file.Name(), data)
		if err != nil {
			return nil, err
		}
	}
	return kind.readParts(parts)
}

// isTextFile passes over the "._" files that macOS adds beside each real one.
func isTextFile(name string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".txt"}, strings.ToLower(path.Ext(name))) && !strings.HasPrefix(path.Base(name), "._")
}

func (k Kind) appendFile(parts []part, name string, data []byte) ([]part, error) {
	if len(parts) == maxParts {
		return nil, errTooManyParts
	}
	text, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%.60q: %w", name, err)
	}
	return append(parts, k.newPart(name, text)), nil
}
