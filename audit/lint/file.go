package lint

import (
	"iter"
	"regexp"
	"strings"

	"botaudit/audit/edit"
	"botaudit/robots"
)

// File is a robots.txt to check.
type File struct {
	URL    string // where it is served, if that is known; a relative Sitemap line is resolved against it
	Body   string
	Parsed *robots.File // of Body
	Bots   []robots.Bot // those that the user asked about; not those that a wide set brought in
	Site   *edit.Site   // what a crawl found; nil without one
}

var htmlStart = regexp.MustCompile(`(?i)^\x{FEFF}?\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html|head|body|!--|script|meta|title|div)`)

func (f File) isHTML() bool {
	start := htmlStart.FindString(f.Body)
	// Some tools put an HTML comment above a file that works.
	return start != "" && (!strings.HasSuffix(start, "<!--") || len(f.Parsed.Groups) == 0)
}

func (f File) isUTF16() bool {
	return strings.HasPrefix(f.Body, "\xFF\xFE") || strings.HasPrefix(f.Body, "\xFE\xFF") || strings.Count(f.Body, "\x00") > len(f.Body)/4
}

// IsText reports whether the file is neither HTML nor UTF-16. Those get one problem, not one for each line.
func (f File) IsText() bool { return !f.isHTML() && !f.isUTF16() }

// Lines yields the lines of a text file, without blank lines, comments and a last line that the size limit cut.
func (f File) Lines() iter.Seq[*robots.Line] {
	return func(yield func(*robots.Line) bool) {
		if !f.IsText() {
			return
		}
		for _, line := range f.Parsed.Lines {
			cut := f.Parsed.Truncated && line.Number == len(f.Parsed.Lines)
			if hasContent(line) && !cut && !yield(line) {
				return
			}
		}
	}
}

// hasContent reports whether a line is more than white space or a comment.
func hasContent(line *robots.Line) bool { return line.Field != robots.Blank }

// CloudflareLines returns the first and last line of the part that Cloudflare puts in front of a site's own file, or zeros.
func CloudflareLines(file *robots.File) (first, last int) {
	for _, line := range file.Lines {
		if comment := strings.TrimSpace(line.Raw); strings.EqualFold(comment, "# BEGIN Cloudflare Managed content") {
			first = line.Number
		} else if first != 0 && strings.EqualFold(comment, "# END Cloudflare Managed content") {
			return first, line.Number
		}
	}
	return 0, 0
}
