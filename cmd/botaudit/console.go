package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"botaudit/crawler"
	"botaudit/internal/config"
	"botaudit/internal/pipeline"
	"botaudit/report"
)

// console is the process's standard streams and flags.
type console struct {
	in       io.Reader
	out, err io.Writer
	flags    config.Settings // filled as the command line is parsed

	mu           sync.Mutex
	showProgress bool // a progress line is on the screen
}

// terminalWidth returns zero for anything but a terminal.
func terminalWidth(w io.Writer) int {
	file, isFile := w.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

func (c *console) notice(message string) {
	c.clearProgress()
	c.mu.Lock()
	defer c.mu.Unlock()
	_, _ = fmt.Fprintln(c.err, "botaudit:", report.Plain(strings.ReplaceAll(message, "\t", "  "))) // some libraries indent their errors
}

const progressWidth = 70

// progress returns nil unless someone is watching.
func (c *console) progress() func(crawler.Progress) {
	width := min(terminalWidth(c.err)-1, progressWidth)
	if width < 0 {
		return nil
	}
	started := time.Now()
	return func(p crawler.Progress) {
		c.mu.Lock()
		defer c.mu.Unlock()
		elapsed := time.Since(started)
		line := fmt.Sprintf("%d fetched, %d waiting, %.0f a second, %s", p.Requested, p.Waiting, float64(p.Requested)/elapsed.Seconds(), elapsed.Round(time.Second))
		_, _ = fmt.Fprintf(c.err, "\r%-*.*s", width, width, line)
		c.showProgress = true
	}
}

func (c *console) clearProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.showProgress {
		_, _ = fmt.Fprintf(c.err, "\r%*s\r", min(terminalWidth(c.err)-1, progressWidth), "")
		c.showProgress = false
	}
}

// fitToTerminal fits a report to standard output.
func (c *console) fitToTerminal(options report.Options) report.Options {
	options.Width = terminalWidth(c.out)
	options.Color = options.Width > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return options
}

// checkFormat refuses what a terminal cannot show.
func (c *console) checkFormat(e *pipeline.Exporter) error {
	if e.Format == report.XLSX && terminalWidth(c.out) > 0 {
		return errors.New("a workbook cannot be shown in a terminal; write it with -o audit.xlsx")
	}
	return nil
}

// publish writes the files first, so that a closed pipe cannot cost them.
func (c *console) publish(e *pipeline.Exporter, document *report.Document) error {
	c.clearProgress()
	written, fileErr := e.WriteFiles(document)
	document.Options = c.fitToTerminal(document.Options)
	err := document.Write(c.out, e.Format)
	for _, path := range written {
		c.notice("wrote " + path)
	}
	return errors.Join(fileErr, err)
}
