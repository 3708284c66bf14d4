package render

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// ErrNotFound means that no browser is installed where Find looks.
var ErrNotFound = errors.New("no Chrome or Chromium found: install one, or give its path with --chrome")

// Find returns the browser's executable: path if it is set, or else the first
// one on PATH or in the usual places.
func Find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("--chrome does not name a program: %w", err)
		}
		return found, nil
	}
	return firstExecutable(candidates(runtime.GOOS))
}

func firstExecutable(names []string) (string, error) {
	for _, name := range names {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", ErrNotFound
}

func candidates(goos string) []string {
	// The headless shell comes first, since it is much the faster.
	names := []string{"chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"}
	switch goos {
	case "darwin":
		return append(names, under(
			[]string{"/", os.Getenv("HOME")},
			"Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
			"Applications/Chromium.app/Contents/MacOS/Chromium",
		)...)
	case "windows":
		return append(names, under(
			[]string{os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("LocalAppData")},
			"Google/Chrome/Application/chrome.exe",
			"Chromium/Application/chrome.exe",
			"Microsoft/Edge/Application/msedge.exe",
		)...)
	default:
		return append(names, "/usr/bin/chromium", "/usr/bin/chromium-browser", "/opt/google/chrome/chrome", "/snap/bin/chromium")
	}
}

func under(roots []string, programs ...string) []string {
	var paths []string
	for _, program := range programs {
		for _, root := range roots {
			if root != "" {
				paths = append(paths, filepath.Join(root, program))
			}
		}
	}
	return paths
}
