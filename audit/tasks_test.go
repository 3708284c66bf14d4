package audit_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/site"
)

func describeTasks(a *audit.Audit) (lines []string) {
	for _, task := range audit.NewTaskList(a.Findings).Tasks {
		line := fmt.Sprint(task.Check.ID, " ", len(task.Findings))
		for _, other := range task.Also {
			line += fmt.Sprint(" +", other.Check.ID, " ", len(other.Findings))
		}
		lines = append(lines, line)
	}
	return lines
}

func TestEachPageIsInOneTask(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{
		"/robots.txt": disallow("/x/"), "/": linking("/x/1", "/x/2", "/x/3", "/a"), "/sitemap.xml": sitemap("/x/1", "/a"),
		"/x/1": noindex, "/x/2": noindex, "/x/3": plain, "/a": tagged("none, noodp"),
	})
	a := f.audit(probing)
	assert.Equal(t, []string{
		"noindex-behind-disallow 1 +blocked-in-sitemap 1 +blocked-but-linked 1",
		"noindex-behind-disallow 1 +blocked-but-linked 1",
		"noindex-in-sitemap 1 +directive-obsolete 1 +noindex-page 1 +nofollow-page 1",
		"blocked-but-linked 1",
	}, describeTasks(a))
	assert.Empty(t, audit.NewTaskList(a.Findings).Tasks[0].Further(), "one piece of advice covers all three")
	further := audit.NewTaskList(a.Findings).Tasks[2].Further()
	if assert.Len(t, further, 1) {
		assert.Equal(t, "directive-obsolete", further[0].Check.ID)
	}

	a = f.audit(probing, func(s *site.Settings) { s.Accept = []site.Acceptance{{ID: "noindex-behind-disallow", Reason: "known"}} })
	assert.Contains(t, describeTasks(a), "blocked-in-sitemap 1 +blocked-but-linked 1", "an accepted finding hides no open one")
}

func TestTasksAddUpToTheTally(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{
		"/robots.txt": disallow("/x/"), "/": linking("/x/1", "/a", "/gone"), "/sitemap.xml": sitemap("/x/1", "/a"), "/x/1": noindex,
		"/a": headed(`<meta name="googlebot" content="noindex"><meta name="bingbot" content="none">`),
	})
	a := f.audit(probing, bots("googlebot", "bingbot"))
	require.Len(t, found(a, "noindex-in-sitemap"), 2, "each bot has a tag of its own")
	list, counts := audit.NewTaskList(a.Findings), map[audit.Severity]int{}
	for _, task := range list.Tasks {
		for _, cause := range append([]*audit.Cause{task.Cause}, task.Also...) {
			counts[cause.Severity] += len(cause.Findings)
			for _, finding := range cause.Findings {
				assert.Same(t, task, list.TaskOf(finding))
			}
		}
	}
	assert.Equal(t, site.Tally{Errors: counts[audit.Error], Warnings: counts[audit.Warning], Notices: counts[audit.Notice]}, a.Summary.Tally)
}
