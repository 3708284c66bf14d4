package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"botaudit/audit/lang"
	"botaudit/internal/config"
)

var probeQuestion = lang.Counted(
	"robots.txt blocks %d URL, which may hide a noindex. Checking means fetching it in spite of robots.txt.\nIs this site yours to check? [y/N] ",
	"robots.txt blocks %d URLs, which may hide a noindex. Checking means fetching them in spite of robots.txt.\nIs this site yours to check? [y/N] ",
	"robots.txt 屏蔽了 %d 个网址，其中可能藏有 noindex。检查时需要不顾 robots.txt 抓取这些网址。\n您是否有权检查该网站？[y/N] ")

// ciVariables are set by CI services, some of which give a job a terminal that nobody watches.
var ciVariables = []string{"CI", "CONTINUOUS_INTEGRATION", "BUILD_NUMBER", "TF_BUILD", "TEAMCITY_VERSION"}

func (c *console) isInteractive() bool {
	in, isFile := c.in.(*os.File)
	inCI := slices.ContainsFunc(ciVariables, func(name string) bool { return os.Getenv(name) != "" })
	return isFile && term.IsTerminal(int(in.Fd())) && terminalWidth(c.err) > 0 && !isPipe(c.out) && !inCI
}

// isPipe is true of the output in `botaudit crawl URL | less`, where the pager would take the answer.
func isPipe(w io.Writer) bool {
	file, isFile := w.(*os.File)
	if !isFile {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0
}

// askToProbe returns nil if nobody is there to ask, or if the user has said already whether to probe.
func (c *console) askToProbe(s config.Settings) func(context.Context, int) bool {
	if s.Has("probe-blocked") || !c.isInteractive() {
		return nil
	}
	return func(ctx context.Context, blocked int) bool { return c.confirm(ctx, probeQuestion.In(s.Lang, blocked)) }
}

// confirm asks a question whose answer is no, unless the user types yes.
func (c *console) confirm(ctx context.Context, question string) bool {
	c.clearProgress()
	_, _ = fmt.Fprint(c.err, question)
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(c.in).ReadString('\n')
		typed <- line
	}()
	var answer string
	select {
	case answer = <-typed:
	case <-ctx.Done():
	}
	if !strings.HasSuffix(answer, "\n") {
		_, _ = fmt.Fprintln(c.err)
	}
	return slices.Contains([]string{"y", "yes", "是"}, strings.ToLower(strings.TrimSpace(answer)))
}
