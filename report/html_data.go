package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strconv"

	"botaudit/site"
)

// tableData is the JSON that page/data.js reads. It is encoded as it is gathered, so its size is always known.
// Sites repeat themselves, so a row has the number of a profile, which many rows share whatever the number of bots.
type tableData struct {
	rows, links, hits  jsonArray
	profiles, verdicts jsonArray // a profile is a verdict for each bot
	groups, entries    jsonArray // an entry is a row in a group
	texts, botSets     jsonArray

	size        int
	textNumbers map[string]int
	scratch     []byte
	err         error
}

// jsonArray holds encoded items in blocks, which need no copying as it grows.
type jsonArray struct {
	blocks [][]byte
	length int
}

// forScript keeps text from closing the script element that holds it.
func forScript(encoded []byte) []byte {
	if bytes.IndexByte(encoded, '<') < 0 {
		return encoded
	}
	return bytes.ReplaceAll(encoded, []byte("<"), []byte(`\u003c`))
}

// add returns the item's position. The item is not kept.
func (t *tableData) add(array *jsonArray, item []byte) int {
	const blockSize = 64 << 10
	t.scratch, item = item, forScript(item)
	last := len(array.blocks) - 1
	if last < 0 || len(array.blocks[last])+len(item) >= blockSize {
		array.blocks, last = append(array.blocks, make([]byte, 0, blockSize)), last+1
	}
	if array.length > 0 {
		array.blocks[last] = append(array.blocks[last], ',')
	}
	array.blocks[last] = append(array.blocks[last], item...)
	t.size += len(item) + 1
	array.length++
	return array.length - 1
}

func (t *tableData) addNumbers(array *jsonArray, numbers ...int) int {
	item := append(t.scratch[:0], '[')
	for _, n := range numbers {
		item = append(strconv.AppendInt(item, int64(n), 10), ',')
	}
	item[len(item)-1] = ']'
	return t.add(array, item)
}

func (t *tableData) addObject(array *jsonArray, object any) int {
	item, err := json.Marshal(object)
	if err != nil {
		t.err = err
	}
	return t.add(array, item)
}

// maxPooled bounds the memory of a pool of repeated values. A full one starts again.
const maxPooled = 10_000

// text returns the number of a text.
func (t *tableData) text(value string) int {
	n, known := t.textNumbers[value]
	if !known {
		if t.textNumbers == nil || len(t.textNumbers) == maxPooled {
			t.textNumbers = map[string]int{}
		}
		n = t.add(&t.texts, appendQuoted(t.scratch[:0], Plain(value)))
		t.textNumbers[value] = n
	}
	return n
}

// tableSetup is the small part of the data. A bot is known by its position in Bots.
type tableSetup struct {
	Home      string            `json:"home"`
	InOrder   bool              `json:"inOrder"` // the rows are those of the user's list, whose links and sitemaps are not known
	HasList   bool              `json:"hasList"` // the user named some of the rows
	Bots      []string          `json:"bots"`
	Admitted  []int             `json:"admitted"`
	Columns   []namedBots       `json:"columns"`
	Visitors  []namedBots       `json:"visitors"`
	Outcomes  []tableOutcome    `json:"outcomes"`
	LinkKinds map[int]string    `json:"linkKinds"`
	Words     map[string]string `json:"words"`
}

type namedBots struct {
	Name string `json:"name"`
	Bots []int  `json:"bots"`
}

func (d *Document) namedBots(name string, bots site.BotSet) namedBots {
	named, at := namedBots{name, []int{}}, 0
	for bot := range d.bots.All() {
		if bots.Has(bot) {
			named.Bots = append(named.Bots, at)
		}
		at++
	}
	return named
}

func (b *tableBuilder) setup() tableSetup {
	d := b.d
	controls := d.tableControls()
	s := tableSetup{
		Home: d.audit.Home(), InOrder: d.isInspection(), HasList: d.main == Findings && d.audit.ListLength() > 0, Bots: controls.Bots, Outcomes: controls.Outcomes,
		Admitted: d.namedBots("", d.audit.Coverage().Admitted).Bots, Visitors: []namedBots{}, LinkKinds: map[int]string{}, Words: map[string]string{},
	}
	for _, bots := range b.verdicts.columns() {
		s.Columns = append(s.Columns, d.namedBots(d.someBots(bots), bots))
	}
	for _, visitor := range b.visitors {
		s.Visitors = append(s.Visitors, d.namedBots(visitor.Name, visitor.Bots))
	}
	for kind, name := range linkKinds {
		s.LinkKinds[int(kind)] = d.worded(name)
	}
	for name, phrase := range scriptWords {
		s.Words[name] = d.say(phrase)
	}
	return s
}

func (b *tableBuilder) write(out io.Writer) error {
	setup, err := json.Marshal(b.setup())
	w := &errWriter{Writer: out, err: cmp.Or(b.err, err)}
	w.printf(`<script id="data" type="application/json">{"setup":%s`, setup)
	for _, part := range []struct {
		name  string
		array jsonArray
	}{
		{"rows", b.rows}, {"links", b.links}, {"hits", b.hits}, {"profiles", b.profiles}, {"verdicts", b.tableData.verdicts},
		{"groups", b.groups}, {"entries", b.entries}, {"texts", b.texts}, {"botSets", b.botSets},
	} {
		w.printf(",\n%q:[", part.name)
		for _, block := range part.array.blocks {
			w.printf("%s", block)
		}
		w.printf("]")
	}
	w.printf("}</script>\n")
	return w.err
}
