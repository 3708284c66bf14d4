package report

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/site"
)

// record is a row of a view, by its fields' names.
type record map[string]string

// viewOf reads a view as a program would, from CSV.
func viewOf(t *testing.T, d *Document, view View) (rows []record) {
	t.Helper()
	chosen := *d
	chosen.View = view
	table := records(t, written(t, &chosen, CSV), ',')
	for _, values := range table[1:] {
		row := record{}
		for i, name := range table[0] {
			row[name] = values[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// distinct counts the rows that have some values, once for each combination of the named fields.
func distinct(rows []record, having record, fields ...string) int {
	seen := map[string]bool{}
	for _, row := range rows {
		matches, key := true, ""
		for name, value := range having {
			matches = matches && row[name] == value
		}
		for _, name := range fields {
			key += row[name] + "\n"
		}
		if matches {
			seen[key] = true
		}
	}
	return len(seen)
}

// A finding has a row for each bot, and counts once.
var findingIdentity = []string{"id", "url", "robots_line", "fix"}

func TestOneRunHasOneSetOfTotals(t *testing.T) {
	for name, d := range busyDocuments(t, Options{Width: widestWidth}) {
		if name == "diff" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			findings, urls := viewOf(t, d, Findings), viewOf(t, d, URLs)
			count := func(severity string) int { return distinct(findings, record{"severity": severity}, findingIdentity...) }
			tally := site.Tally{Errors: count("error"), Warnings: count("warning"), Notices: count("notice")}
			found := fmt.Sprintf("%d URLs found", distinct(urls, nil, "url"))
			eachFormat(t, func(t *testing.T, format Format) {
				summary := *d
				summary.View = Summary
				text := textOf(t, &summary, format)
				if format == HTML {
					text = strings.Join(textsOf(t, d)("#tasks .totals, #conditions"), " ")
				}
				if format != JSON {
					text = strings.Join(strings.Fields(text), " ")
					assert.Regexp(t, fmt.Sprintf(`In all: %d errors?,? %d warnings? (and )?%d notice`, tally.Errors, tally.Warnings, tally.Notices), text)
					assert.Contains(t, text, found)
				}
			})

			var parsed struct {
				Run            runRecord
				Findings, URLs []json.RawMessage
			}
			require.NoError(t, json.Unmarshal([]byte(written(t, d, JSON)), &parsed))
			book := workbook(t, d)
			assert.Equal(t, []int{len(findings), len(urls)}, []int{len(parsed.Findings), len(parsed.URLs)})
			assert.Equal(t, []int{len(findings), len(urls)}, []int{len(tab(t, book, "Findings")) - 1, len(tab(t, book, "URLs")) - 1})
			assert.Equal(t, tally, parsed.Run.Findings)
			assert.Equal(t, distinct(urls, nil, "url"), parsed.Run.URLs)
			assert.Equal(t, distinct(urls, record{"kind": "file"}, "url"), parsed.Run.Files)
			assert.Equal(t, distinct(urls, record{"crawl": "blocked"}, "url"), parsed.Run.Blocked)
			for bot, outcomes := range parsed.Run.Outcomes {
				for outcome, count := range outcomes {
					assert.Equal(t, distinct(urls, record{"bot": bot, "index": outcome, "kind": "page"}, "url"), count, "%s %s", bot, outcome)
				}
			}
			if name == "follow-up" {
				assert.Equal(t, []string{strconv.Itoa(tally.Errors), strconv.Itoa(tally.Warnings)}, textsOf(t, d)(".trend tbody tr:last-child .number")[1:])
			}
		})
	}
}

func TestATasksCountIsThatOfItsRows(t *testing.T) {
	for name, d := range busyDocuments(t, Options{}) {
		findings, markdown, tasks := viewOf(t, d, Findings), written(t, d, Markdown), 0
		for _, task := range viewOf(t, d, Summary) {
			if task["task"] == "" {
				continue
			}
			tasks++
			rows := distinct(findings, record{"task": task["task"]}, "url")
			if strings.HasPrefix(task["examples"], "line ") {
				rows = distinct(findings, record{"task": task["task"]}, findingIdentity...)
			}
			assert.Equal(t, strconv.Itoa(rows), task["count"], "%s: %v", name, task)
			assert.Regexp(t, fmt.Sprintf(`### %s\. .*\((%d |whole site)`, task["task"], rows), markdown)
		}
		assert.Equal(t, distinct(findings, nil, "task"), tasks, name)
		assert.Len(t, textsOf(t, d)(".card"), tasks, name)
	}
}

func TestTheCountsOfChangesAreThoseOfTheirRows(t *testing.T) {
	d := busyDocuments(t, Options{View: Summary})["diff"]
	rows := viewOf(t, d, Changes)
	count := func(change string) int {
		return distinct(rows, record{"change": change}, append(findingIdentity, "severity")...)
	}
	require.Positive(t, count("new")*count("fixed"))
	for _, format := range []Format{Table, CSV, XLSX, Markdown, JUnit} {
		assert.Contains(t, textOf(t, d, format), fmt.Sprintf("%d new, %d fixed", count("new"), count("fixed")), format)
	}
	texts := textsOf(t, d)
	for change, cards := range map[string]string{"new": ".card:not(.settled)", "fixed": ".card:has(.status:contains(fixed))"} {
		sum := 0
		for _, extent := range texts(cards + " .extent") {
			n, err := strconv.Atoi(regexp.MustCompile(`\d+`).FindString(extent))
			require.NoError(t, err)
			sum += n
		}
		assert.Equal(t, count(change), sum, change)
		assert.Equal(t, []string{strconv.Itoa(sum)}, texts(".figures ."+change+" dd"), change)
	}
}

func TestTheLinksViewHasEveryPageThatLinksToAFinding(t *testing.T) {
	d := auditOf(t, busyShop(), Options{})
	links, findings := viewOf(t, d, Links), viewOf(t, d, Findings)
	broken := findings[slices.IndexFunc(findings, func(r record) bool { return r["url"] == home+"/gone" && r["id"] == "broken-link" })]
	assert.Equal(t, "61", broken["source_count"])
	assert.Equal(t, 61, distinct(links, record{"url": home + "/gone", "status": "404", "link": "link", "inlink": "true", "task": broken["task"]}, "source"))
	assert.Equal(t, 1, distinct(links, record{"url": home + "/gone", "source": home + "/", "anchor": "Gone"}))
	assert.Equal(t, 15, distinct(links, record{"url": home + "/assets/0.js", "link": "asset"}, "source"))
	assert.Zero(t, distinct(links, record{"url": home + "/tea/1", "ids": ""}))
	assert.Len(t, tab(t, workbook(t, d), "Links"), len(links)+1)
	assert.NotContains(t, written(t, d, JSON), `"links": [`)
	assert.Contains(t, written(t, auditOf(t, busyShop(), Options{View: Links}), JSON), `"links": [`)
}
