package audit

import (
	"slices"

	"botaudit/site"
)

// Task is a cause, with whatever else was found at its URLs.
type Task struct {
	*Cause
	Number int      // from 1
	Also   []*Cause // none is more severe than the task
}

// TaskList is the tasks of one audit's findings, most urgent first.
type TaskList struct {
	Tasks []*Task

	mostUrgent map[pageKey]*Finding
	leading    Grouping
	tasks      map[*Cause]*Task
}

// pageKey stands for a page's open findings, or for its accepted ones.
type pageKey struct {
	id       site.ID
	accepted bool
}

func (f *Finding) pageKey() pageKey { return pageKey{f.id, f.Accepted != nil} }

// NewTaskList is Causes for a reader: each page is in one task, that of its most urgent finding.
// Accepted findings are kept apart from open ones, so that a task is settled only if nothing in it fails a gate.
func NewTaskList(findings []*Finding) *TaskList {
	l := &TaskList{mostUrgent: map[pageKey]*Finding{}, tasks: map[*Cause]*Task{}}
	for _, cause := range Causes(findings) {
		for _, f := range cause.Findings {
			if f.isAboutOnePage() && l.mostUrgent[f.pageKey()] == nil {
				l.mostUrgent[f.pageKey()] = f
			}
		}
	}
	others := map[causeKey]*Grouping{}
	for _, f := range findings {
		key := l.leaderOf(f).causeKey()
		if key == f.causeKey() {
			l.leading.add(f)
			continue
		}
		if others[key] == nil {
			others[key] = &Grouping{}
		}
		others[key].add(f)
	}
	for _, cause := range l.leading.Causes() {
		task := &Task{Cause: cause, Number: len(l.Tasks) + 1}
		if also := others[cause.Findings[0].causeKey()]; also != nil {
			task.Also = also.Causes()
		}
		l.Tasks, l.tasks[cause] = append(l.Tasks, task), task
	}
	return l
}

// TaskOf returns the task that holds one of the list's findings.
func (l *TaskList) TaskOf(f *Finding) *Task { return l.tasks[l.leading.CauseOf(l.leaderOf(f))] }

// leaderOf returns the finding whose task takes f in. A crawl trap has the ID of one page and the URL of another, and joins no task.
func (l *TaskList) leaderOf(f *Finding) *Finding {
	if f.isAboutOnePage() {
		if leader := l.mostUrgent[f.pageKey()]; leader != nil && leader.URL == f.URL {
			return leader
		}
	}
	return f
}

// isAboutOnePage is false for a finding about robots.txt, a sitemap, or the site as a whole.
func (f *Finding) isAboutOnePage() bool {
	return f.id != 0 && !f.Check.AboutRobotsFile() && f.Check.ID != "remove-at-launch"
}

// Further returns those of the other causes that need advice of their own.
func (t *Task) Further() []*Cause {
	return slices.DeleteFunc(slices.Clone(t.Also), func(other *Cause) bool {
		return slices.Contains(inventories, other.Check.ID) || other.Fix("") == t.Fix("")
	})
}

// inventories are the checks that list what a page says, and ask for nothing.
var inventories = []string{"noindex-page", "nofollow-page"}
