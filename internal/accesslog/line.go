package accesslog

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"botaudit/site"
)

// entry is one request. Its fields point into the line, and hold only until the next.
type entry struct {
	fields       [fieldCount][]byte
	at           site.Timestamp
	status       uint16
	escapedTwice bool
}

// field returns nothing for a value that the server logged as absent.
func (e *entry) field(f field) []byte {
	if value := e.fields[f]; len(value) != 1 || value[0] != '-' {
		return value
	}
	return nil
}

// parser reads the lines of one file, in any mix of its formats.
type parser struct {
	templates []*template
	header    []string  // the names of the last "#Fields:" line
	w3c       *template // made from header at the first line after it
	latest    int64     // a later time is a mistake
	// lacksAgents says that a line was of a format without the User-Agent.
	lacksAgents bool

	hourText []byte // the last time of the usual form, whose hour the next one mostly shares
	hour     int64
	entry    entry
}

// isComment also takes in a W3C header, which may come again in mid-file with other fields.
func (p *parser) isComment(line []byte) bool {
	if names, found := bytes.CutPrefix(line, []byte("#Fields:")); found {
		p.header, p.w3c = strings.Fields(string(names)), nil
	}
	return len(line) == 0 || line[0] == '#'
}

// parse reports whether it could read a line into p.entry.
func (p *parser) parse(line []byte) bool {
	if p.header != nil {
		if p.w3c == nil {
			p.w3c = compileHeader(p.header, line)
		}
		return p.parseAs(p.w3c, line)
	}
	isJSON := line[0] == '{'
	for _, t := range p.templates {
		if (!isJSON || len(t.prefix) > 0) && p.parseAs(t, line) {
			return true
		}
	}
	if !isJSON || !gjson.ValidBytes(line) {
		return false
	}
	p.entry = entry{}
	p.readObject("", gjson.ParseBytes(line))
	// Caddy leaves out a header that was not sent.
	return p.complete(p.entry.fields[fieldAgent] != nil || bytes.Contains(line, []byte(`"headers":`)))
}

func (p *parser) parseAs(t *template, line []byte) bool {
	e := &p.entry
	*e = entry{escapedTwice: t.escapedTwice}
	rest, ok := t.split(line, e)
	// If a line has a host in front and the format has none, the address field gets both. That is no fit.
	if address := e.fields[fieldAddress]; !ok || bytes.IndexByte(address, ' ') >= 0 && bytes.IndexByte(address, ',') < 0 {
		return false
	}
	// nginx's own sample format adds X-Forwarded-For.
	if last, quoted := bytes.CutPrefix(rest, []byte(` "`)); quoted && !t.has[fieldForwarded] {
		e.fields[fieldForwarded], _, _ = bytes.Cut(last, []byte(`"`))
	}
	return p.complete(t.has[fieldAgent])
}

func (p *parser) readObject(prefix string, object gjson.Result) {
	object.ForEach(func(key, value gjson.Result) bool {
		name := prefix + key.Str
		if value.IsObject() && nestedObjects[name] {
			p.readObject(name+".", value)
		} else if f := fieldsByName[name]; f != unused {
			if value.IsArray() {
				value = value.Get("0")
			}
			text := value.Str
			if value.Type == gjson.Number {
				text = value.Raw
			}
			p.entry.fields[f] = []byte(text)
		}
		return true
	})
}

// complete reads the time and the status, and finds the method and the target.
func (p *parser) complete(hasAgent bool) bool {
	e := &p.entry
	status, err := strconv.ParseUint(string(e.fields[fieldStatus]), 10, 16)
	at := p.parseTime(e.fields[fieldDate], e.fields[fieldTime])
	if err != nil || status > 999 || at <= 0 || at > p.latest {
		return false
	}
	e.status, e.at = uint16(status), site.Timestamp(at)
	if request := e.fields[fieldRequest]; request != nil {
		e.fields[fieldMethod], request, _ = bytes.Cut(request, []byte(" "))
		if protocol := bytes.LastIndexByte(request, ' '); protocol >= 0 && bytes.HasPrefix(request[protocol:], []byte(" HTTP/")) {
			request = request[:protocol]
		}
		e.fields[fieldTarget] = request
	} else if e.fields[fieldTarget] == nil && e.fields[fieldPath] == nil {
		return false
	}
	p.lacksAgents = p.lacksAgents || !hasAgent
	return hasAgent
}

var timeLayouts = []string{time.RFC3339, time.DateTime, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"}

// parseTime returns seconds since 1970, or zero. A time without a zone is in UTC.
func (p *parser) parseTime(date, text []byte) int64 {
	if len(text) > 3 && (text[1] == '/' || text[2] == '/') {
		return p.parseLocalTime(text)
	}
	if number, err := strconv.ParseFloat(string(text), 64); err == nil {
		for range 3 { // it may count milliseconds, microseconds or nanoseconds
			if number > 1e11 {
				number /= 1000
			}
		}
		return int64(number)
	}
	whole := string(text)
	if date != nil && len(text) < len(time.DateTime) {
		whole = string(date) + "T" + whole + "Z"
	}
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, whole); err == nil {
			return t.Unix()
		}
	}
	return 0
}

// parseLocalTime reads a time such as 02/Jan/2027:10:00:00 +0000.
func (p *parser) parseLocalTime(text []byte) int64 {
	const minutesFromEnd, zoneLength = len("00:00 +0000"), len(" +0000")
	at := len(text) - minutesFromEnd
	if at < 0 {
		return 0
	}
	twoDigits := func(digits []byte) int64 { return int64(digits[0]-'0')*10 + int64(digits[1]-'0') }
	minutes, seconds, zone := twoDigits(text[at:]), twoDigits(text[at+3:]), text[len(text)-zoneLength:]
	if len(text) != len(p.hourText) || !bytes.HasPrefix(p.hourText, text[:at]) || !bytes.HasSuffix(p.hourText, zone) || minutes > 59 || seconds > 59 {
		t, err := time.Parse("2/Jan/2006:15:04:05 -0700", string(text))
		if err != nil {
			return 0
		}
		p.hourText, p.hour = append(p.hourText[:0], text...), t.Unix()-60*minutes-seconds
	}
	return p.hour + 60*minutes + seconds
}

// location splits the request's URL. The scheme and the host are empty if the line does not have them.
func (e *entry) location() (scheme, host, target []byte) {
	scheme, host, target = e.field(fieldScheme), e.field(fieldHostHeader), e.field(fieldTarget)
	if host == nil {
		host = e.field(fieldHost)
	}
	if target == nil {
		target = e.field(fieldPath)
	}
	if len(target) == 0 || target[0] == '/' {
		return scheme, host, target
	}
	if before, after, found := bytes.Cut(target, []byte("://")); found {
		scheme, target = before, after
	}
	if slash := bytes.IndexByte(target, '/'); slash >= 0 {
		return scheme, target[:slash], target[slash:]
	}
	return scheme, host, nil
}

// logEscapes undoes how nginx, Apache and JSON write the bytes that a line cannot hold.
var logEscapes = strings.NewReplacer(`\x`, "%", `\"`, "%22", `\\`, "%5C", `\/`, "/")

// appendTarget adds the path and the query as they were requested.
func (e *entry) appendTarget(url, target []byte) []byte {
	start := len(url)
	url = append(url, target...)
	if query := bytes.TrimPrefix(e.field(fieldQuery), []byte("?")); len(query) > 0 && bytes.IndexByte(target, '?') < 0 {
		url = append(append(url, '?'), query...)
	}
	if e.escapedTwice {
		url = append(url[:start], bytes.ReplaceAll(url[start:], []byte("%25"), []byte("%"))...)
	}
	if bytes.IndexByte(url[start:], '\\') >= 0 {
		url = append(url[:start], logEscapes.Replace(string(url[start:]))...)
	}
	return url
}
