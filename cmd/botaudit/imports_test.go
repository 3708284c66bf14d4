package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mayImport is the import graph that docs/architecture.md describes. Any package may use the leaves.
var mayImport = map[string]string{
	"cmd/botaudit":        "internal/fleet internal/nightly internal/pipeline internal/config internal/store report audit audit/diff audit/fix audit/lint crawler site robots",
	"internal/fleet":      "internal/nightly internal/config internal/store report site",
	"internal/nightly":    "internal/pipeline internal/config internal/accesslog internal/store internal/alert report audit audit/diff site",
	"internal/pipeline":   "internal/config internal/accesslog internal/store internal/render report audit audit/diff crawler site",
	"internal/config":     "internal/urllist internal/accesslog report audit crawler site robots",
	"report":              "audit audit/diff audit/fix site robots metatags",
	"audit/diff":          "audit site robots",
	"audit":               "audit/lint audit/edit audit/check internal/graph site robots metatags",
	"audit/lint":          "audit/edit audit/check robots",
	"audit/fix":           "audit/lint audit/edit audit/check robots",
	"audit/edit":          "robots",
	"audit/check":         "",
	"crawler":             "internal/graph internal/extract internal/statichost site robots metatags",
	"internal/accesslog":  "internal/graph site robots",
	"internal/graph":      "site robots metatags",
	"internal/extract":    "site robots metatags",
	"internal/statichost": "site robots",
	"internal/store":      "site robots metatags",
	"internal/render":     "site",
	"site":                "robots metatags",
	"internal/packed":     "",
	"internal/alert":      "",
	"internal/urllist":    "",
	"robots":              "",
	"metatags":            "",
	"audit/lang":          "",
	"internal/spell":      "",
	"internal/weburl":     "robots",
}

var leaves = []string{"audit/lang", "internal/packed", "internal/spell", "internal/weburl"}

// importedOnlyBy keeps each heavy dependency, and all I/O, where it belongs.
var importedOnlyBy = map[string]string{
	"github.com/gocolly/":     "crawler",
	"github.com/PuerkitoBio/": "metatags",
	"github.com/olekukonko/":  "report",
	"github.com/xuri/":        "report internal/urllist",
	"github.com/chromedp/":    "internal/render",
	"github.com/riverqueue/":  "internal/fleet",
	"github.com/jackc/":       "internal/store internal/fleet",
	"database/sql":            "internal/store",
	"os/":                     "cmd/botaudit crawler internal/accesslog internal/statichost internal/config internal/pipeline internal/store internal/render internal/fleet",
}

func TestImportsRunOneWay(t *testing.T) {
	t.Parallel()
	listing, err := exec.Command("go", "list", "-deps", "-f", `{{if and .Module .Module.Main}}{{.ImportPath}} {{join .Imports " "}}{{end}}`).Output()
	require.NoError(t, err)
	var packages []string
	for line := range strings.Lines(string(listing)) {
		imports := strings.Fields(line)
		name := strings.TrimPrefix(imports[0], "botaudit/")
		packages = append(packages, name)
		for _, path := range imports[1:] {
			if ours, isOurs := strings.CutPrefix(path, "botaudit/"); isOurs {
				assert.Contains(t, slices.Concat(strings.Fields(mayImport[name]), leaves), ours, "%s imports it", name)
			}
			for prefix, importers := range importedOnlyBy {
				if strings.HasPrefix(path+"/", prefix) {
					assert.Contains(t, strings.Fields(importers), name, "it imports %s", path)
				}
			}
		}
	}
	assert.Len(t, packages, len(mayImport))
}
