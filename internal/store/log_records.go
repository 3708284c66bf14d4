package store

import (
	"bytes"
	"encoding/gob"

	"botaudit/site"
)

// packedLogs gives the logs a stream of their own, so that their types are not described in every batch.
func packedLogs(c *converter, stored *[]byte, logs **site.Logs) {
	var record logsRecord
	var err error
	switch {
	case c.reading && len(*stored) > 0:
		err, *logs = gob.NewDecoder(bytes.NewReader(*stored)).Decode(&record), &site.Logs{}
		convertLogs(c, &record, *logs)
	case !c.reading && *logs != nil:
		var stream bytes.Buffer
		convertLogs(c, &record, *logs)
		err = gob.NewEncoder(&stream).Encode(&record)
		*stored = stream.Bytes()
	}
	if err != nil {
		c.fail("the logs' counts: %w", err)
	}
}

// logsRecord is the counts of a run's access logs.
type logsRecord struct {
	Problem                                                   string
	From, To                                                  uint32
	Days                                                      []uint32
	Files, Lines, Unread, OtherHosts, Own, Repeated, Unjudged int
	BehindProxy                                               bool
	Bots                                                      []loggedBotRecord
	Hits                                                      []hitsRecord
	NewNoindex                                                []newNoindexRecord
	NewlyRefused                                              []uint16
}

func convertLogs(c *converter, r *logsRecord, v *site.Logs) {
	field(c, &r.Problem, &v.Problem)
	number(c, &r.From, &v.From)
	number(c, &r.To, &v.To)
	list(c, &r.Days, &v.Days, number)
	field(c, &r.Files, &v.Files)
	field(c, &r.Lines, &v.Lines)
	field(c, &r.Unread, &v.Unread)
	field(c, &r.OtherHosts, &v.OtherHosts)
	field(c, &r.Own, &v.Own)
	field(c, &r.Repeated, &v.Repeated)
	field(c, &r.Unjudged, &v.Unjudged)
	field(c, &r.BehindProxy, &v.BehindProxy)
	list(c, &r.Bots, &v.Bots, convertLoggedBot)
	list(c, &r.Hits, &v.Hits, convertHits)
	list(c, &r.NewNoindex, &v.NewNoindex, convertNewNoindex)
	botSet(c, &r.NewlyRefused, &v.NewlyRefused)
}

// loggedBotRecord is the sums for one bot's name.
type loggedBotRecord struct {
	Name                         string
	Verified, Claimed, Impostors int
	Days                         []uint32
}

func convertLoggedBot(c *converter, r *loggedBotRecord, v *site.LoggedBot) {
	field(c, &r.Name, &v.Name)
	field(c, &r.Verified, &v.Verified)
	field(c, &r.Claimed, &v.Claimed)
	field(c, &r.Impostors, &v.Impostors)
	list(c, &r.Days, &v.Days, number)
}

// hitsRecord is one bot's requests for one URL, or for an address that has no number.
type hitsRecord struct {
	URL                                uint32
	Address                            string
	Bot                                int
	Count, Blocked, Redirected, Errors uint32
	Latest                             [3]hitRecord
	LastBlocked                        []blockedHitRecord // none or one
}

func convertHits(c *converter, r *hitsRecord, v *site.Hits) {
	optionalURLID(c, &r.URL, &v.URL)
	field(c, &r.Address, &v.Address)
	field(c, &r.Bot, &v.Bot)
	if r.Bot < 0 || r.Bot >= c.bots {
		c.fail("bot number %d is out of range for a run of %d bots", r.Bot, c.bots)
	}
	field(c, &r.Count, &v.Count)
	field(c, &r.Blocked, &v.Blocked)
	field(c, &r.Redirected, &v.Redirected)
	field(c, &r.Errors, &v.Errors)
	for i := range r.Latest {
		convertHit(c, &r.Latest[i], &v.Latest[i])
	}
	optional(c, &r.LastBlocked, &v.LastBlocked, convertBlockedHit)
}

type hitRecord struct {
	At       uint32
	Status   uint16
	Verified bool
}

func convertHit(c *converter, r *hitRecord, v *site.Hit) {
	number(c, &r.At, &v.At)
	field(c, &r.Status, &v.Status)
	field(c, &r.Verified, &v.Verified)
}

type blockedHitRecord struct {
	Hit     hitRecord
	Rule    string
	Certain bool
}

func convertBlockedHit(c *converter, r *blockedHitRecord, v *site.BlockedHit) {
	convertHit(c, &r.Hit, &v.Hit)
	field(c, &r.Rule, &v.Rule)
	field(c, &r.Certain, &v.Certain)
}

type newNoindexRecord struct {
	Page  arrivalRecord
	Since uint32
}

func convertNewNoindex(c *converter, r *newNoindexRecord, v *site.NewNoindex) {
	convertArrival(c, &r.Page, &v.Arrival)
	number(c, &r.Since, &v.Since)
}
