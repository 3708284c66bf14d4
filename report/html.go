package report

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"slices"
	"strings"
)

//go:embed page
var pageFiles embed.FS

var (
	styleFiles  = []string{"base.css", "tasks.css", "sections.css", "table.css", "story.css", "print.css"}
	scriptFiles = []string{"dom.js", "address.js", "data.js", "search.js", "story.js", "columns.js", "filters.js", "table.js", "print.js", "main.js"}
)

// maxPageBytes keeps the file small enough to mail, with room for the row that crosses the limit.
const maxPageBytes = 19_000_000

// page is what the HTML templates draw.
type page struct {
	*overview
	d *Document

	Policy string
	Style  template.CSS
	Script template.JS
	Logo   template.URL

	Language       string
	IsDiff         bool
	LeadsWithTable bool // it is an inspection
	Totals         []listLink
	Cards          []cardRun
	Brief          briefTasks
	Progress       *progress
	Trend          []trendRow
	Outcomes       *outcomeChart
	Visits         *visitChart
	Files          []annotatedFile
	RobotsDiff     []diffLine
	Table          *tableControls // nil for a lint
	LeftOut        string         // what the table lacks

	lists []listSource
}

func writeHTML(w io.Writer, d *Document) error {
	p, err := d.newPage()
	if err != nil {
		return err
	}
	templates, err := template.New("").Funcs(template.FuncMap{"say": d.sayByName}).ParseFS(pageFiles, "page/*.html")
	if err != nil {
		return err
	}
	withoutData := func(w io.Writer) error {
		return errors.Join(templates.ExecuteTemplate(w, "top", p), templates.ExecuteTemplate(w, "bottom", p))
	}
	if p.Table == nil {
		return withoutData(w)
	}
	// The table gets the room that the rest leaves.
	var used byteCounter
	if err := withoutData(&used); err != nil {
		return err
	}
	data := d.gatherTable(p.lists, cmp.Or(d.pageLimit, maxPageBytes)-int(used))
	p.LeftOut = data.leftOut()
	if err := templates.ExecuteTemplate(w, "top", p); err != nil {
		return err
	}
	if err := data.write(w); err != nil {
		return err
	}
	return templates.ExecuteTemplate(w, "bottom", p)
}

type byteCounter int

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}

func (d *Document) newPage() (*page, error) {
	style, styleErr := joinPageFiles(styleFiles)
	script, scriptErr := joinPageFiles(scriptFiles)
	if err := errors.Join(styleErr, scriptErr); err != nil {
		return nil, err
	}
	p := &page{
		overview: d.overview, d: d, Style: template.CSS(style), Script: template.JS(script),
		Policy:   fmt.Sprintf("default-src 'none'; img-src data:; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", hashSource(style), hashSource(script)),
		Language: "en", IsDiff: d.main == Changes, LeadsWithTable: d.isInspection(), Trend: d.trendRows(), RobotsDiff: d.diffLines(),
	}
	if d.Lang.IsChinese() {
		p.Language = "zh-CN"
	}
	if media := imageType(d.Logo); media != "" {
		p.Logo = template.URL("data:" + media + ";base64," + base64.StdEncoding.EncodeToString(d.Logo))
	}
	if !d.audit.LintOnly {
		p.Table = d.tableControls()
	}
	p.addTasks()
	if d.diff != nil {
		p.addProgress()
	}
	if d.hasOutcomes() {
		p.Outcomes = d.outcomeChart()
	}
	if d.visits != nil {
		p.Visits = d.visitChart()
	}
	if d.main != Changes {
		p.Files = d.annotatedFiles()
	}
	return p, nil
}

// joinPageFiles makes line ends LF, whatever a checkout made them, since a browser does so before it hashes the text.
func joinPageFiles(names []string) (string, error) {
	var joined strings.Builder
	for _, name := range names {
		text, err := pageFiles.ReadFile("page/" + name)
		if err != nil {
			return "", err
		}
		joined.WriteString(strings.ReplaceAll(string(text), "\r", ""))
	}
	return joined.String(), nil
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Section returns the section with that id, or nil.
func (p *page) Section(id string) *section {
	if i := slices.IndexFunc(p.Sections, func(s section) bool { return s.ID == id }); i >= 0 {
		return &p.Sections[i]
	}
	return nil
}

// listLink is a number that opens its rows in the table. With no address, it is plain text.
type listLink struct {
	Address string
	Count   int
	Text    string // such as "3 URLs"
	Label   string // names the filter, once it is on
}

// tableAddress gives the address of the table under some filters, as page/address.js reads it.
func tableAddress(filters url.Values) string { return "#urls?" + filters.Encode() }

func (d *Document) linkToList(key string, count int, text, label string) listLink {
	link := listLink{Count: count, Text: text, Label: label}
	if count > 0 && !d.audit.LintOnly {
		link.Address = tableAddress(url.Values{"list": {key}})
	}
	return link
}

// storyAddress gives the address that opens a URL's story.
func (d *Document) storyAddress(address string) string {
	return "#?" + url.Values{"url": {d.asWritten(address)}}.Encode()
}
