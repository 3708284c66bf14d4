package pipeline

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// pendingFile takes the place of the file at path only once it is whole.
type pendingFile struct {
	*os.File
	path, target string
}

func createPending(path string) (*pendingFile, error) {
	target, mode := path, fs.FileMode(0o666)
	if real, err := filepath.EvalSymlinks(path); err == nil {
		target = real
	}
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode()
		if !mode.IsRegular() {
			return nil, fmt.Errorf("cannot write %s: it is not a plain file", path)
		}
	}
	file, err := os.OpenFile(filepath.Join(filepath.Dir(target), ".botaudit-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return &pendingFile{file, path, target}, nil
}

func (f *pendingFile) commit() error {
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), f.target)
}

// discard does nothing after commit.
func (f *pendingFile) discard() {
	_ = f.Close()
	_ = os.Remove(f.Name())
}

// WriteFile replaces a file only once the new text is whole on disk, so a failure leaves the old one.
func WriteFile(path, text string) error {
	file, err := createPending(path)
	if err != nil {
		return err
	}
	defer file.discard()
	if _, err := io.WriteString(file, text); err != nil {
		return err
	}
	return file.commit()
}
