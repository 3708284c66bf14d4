package accesslog

import (
	"bytes"

	"botaudit/site"
)

// overlaps finds the hits that two files share, as a log and its compressed copy do, or two downloads of a growing one.
// Equal lines within a file are separate hits, and so are those of two servers at the same time.
type overlaps struct {
	starting map[site.Timestamp][]*logFile // by the time of their first hit
	repeats  map[*logFile]int              // how many of a file's first hits have been read in another

	hits int              // in the file that is being read
	met  map[*logFile]int // how many of those came before each other file's first hit
}

func newOverlaps(files []*logFile) *overlaps {
	o := &overlaps{starting: map[site.Timestamp][]*logFile{}, repeats: map[*logFile]int{}, met: map[*logFile]int{}}
	for _, file := range files {
		o.starting[file.firstHitAt] = append(o.starting[file.firstHitAt], file)
	}
	return o
}

// isRepeat must be given each line with a bot's name, and the files in order of their first one.
func (o *overlaps) isRepeat(file *logFile, line []byte, at site.Timestamp) bool {
	for _, other := range o.starting[at] {
		if _, known := o.met[other]; !known && other != file && bytes.Equal(line, other.firstHit) {
			o.met[other] = o.hits
		}
	}
	o.hits++
	return o.hits <= o.repeats[file]
}

func (o *overlaps) endFile() {
	for other, before := range o.met {
		o.repeats[other] = max(o.repeats[other], o.hits-before)
	}
	o.hits = 0
	clear(o.met)
}
