// Package fix writes a corrected robots.txt: it applies those of lint's edits that are safe and need
// no decision, and can block or allow chosen bots. It uses no network and writes no file.
package fix

import (
	"errors"

	"botaudit/audit/check"
	"botaudit/audit/edit"
	"botaudit/audit/lang"
	"botaudit/audit/lint"
	"botaudit/robots"
)

// Options are all optional.
type Options struct {
	URL  string     // where the file is served
	Site *edit.Site // what a crawl found
	// Block and Allow name bots and sets of bots, as robots.Choose reads them. Where both name
	// a bot, the narrower name wins. With either, the rules of no other bot change.
	Block, Allow []string
}

// Result is a corrected file. Fixing it again with the same options changes nothing.
type Result struct {
	Body   string
	Effect *edit.Effect   // of all the edits together
	Left   []lint.Problem // the errors and warnings that remain, by their lines in Body
	Notes  []lang.Text    // what to know about the bots that were blocked or allowed
}

// maxRounds is far more than a file needs. A round can uncover more to do, as when a corrected name makes a group that lacks the * rules.
const maxRounds = 20

// File corrects a robots.txt. It keeps every line that it need not change, byte for byte.
func File(body string, options Options) (*Result, error) {
	wanted, err := newPolicy(options.Block, options.Allow)
	if err != nil {
		return nil, err
	}
	file := lint.File{URL: options.URL, Body: body, Parsed: robots.Parse(body), Site: options.Site}
	original := file.Parsed
	switch {
	case original.Truncated:
		return nil, errors.New("it is over 500 KiB, and bots ignore the rest; shorten it first")
	case !file.IsText():
		return nil, errors.New("it is a web page or UTF-16, not plain UTF-8 text, so bots find no rules in it; replace it first")
	}
	for round := range maxRounds {
		edits, err := nextEdits(file, wanted, round)
		if err != nil {
			return nil, err
		}
		if len(edits) == 0 {
			return &Result{file.Body, edit.Compare(original, file.Parsed, file.Site), left(file, wanted), wanted.notes(file.Parsed)}, nil
		}
		file.Body = edit.Apply(file.Parsed, edits...)
		file.Parsed = robots.Parse(file.Body)
	}
	return nil, errors.New("it has too many mistakes to prove each correction; `botaudit lint` lists them")
}

// nextEdits returns the edits of one round; none when the file is done.
func nextEdits(file lint.File, wanted policy, round int) ([]*edit.Edit, error) {
	// Lines come before groups, since a corrected line often leaves nothing to do for its group.
	var ofLines, ofGroups []*edit.Edit
	for _, problem := range lint.Find(file, check.Warning) {
		switch e := problem.Edit; {
		case e == nil || e.Optional || !e.Refusal.IsZero():
		case e.Changes[0].Op == edit.After || e.Changes[0].Op == edit.Append:
			ofGroups = append(ofGroups, e)
		default:
			ofLines = append(ofLines, e)
		}
	}
	edits, isSlow := safeEdits(file, ofLines, wanted)
	// Lines in groups that are read as one are proved one by one. If that is still going on, ending the groups is quicker.
	if len(edits) == 0 || isSlow && round >= 2 {
		if ends, _ := safeEdits(file, ofGroups, wanted); len(ends) > 0 {
			return ends, nil
		}
	}
	if len(edits) > 0 {
		return edits, nil
	}
	return wanted.edits(file.Parsed)
}

// safeEdits proves the edits, and returns those to make. isSlow says that still more were left untried.
func safeEdits(file lint.File, edits []*edit.Edit, wanted policy) (safe []*edit.Edit, isSlow bool) {
	edit.Prove(file.Parsed, file.Site, edits)
	untried := 0
	for _, e := range edits {
		if e.Offered() {
			safe = append(safe, e)
		} else if e.Untried() {
			untried++
		}
	}
	return wanted.keepOthers(file.Parsed, safe), untried > len(safe)
}

var notWithPolicy = lang.New("%s\nThis was left because it concerns other bots.",
	"%s\n此修改涉及其他爬虫，因此未执行。").Hint("Without --block and --allow, fix makes this edit.", "不带 --block 和 --allow 运行 fix 即可完成。")

func left(file lint.File, wanted policy) []lint.Problem {
	problems := lint.Run(file, check.Warning)
	for i, problem := range problems {
		if len(wanted) > 0 && problem.Edit.Offered() && !problem.Edit.Optional {
			problems[i].Fix = notWithPolicy.With(problem.Fix)
		}
	}
	return problems
}
