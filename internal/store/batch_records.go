package store

import (
	"botaudit/metatags"
	"botaudit/site"
)

// The records of a format-2 batch. They are stored by gob, which matches fields by name and
// silently drops those that it does not know, so a field here is never renamed.
// To add a field, add it to its record and add a line to the function below the record.

// batchRecord is one row of botaudit_batches. Only its URL and response numbers refer to other batches.
type batchRecord struct {
	URLs       []string
	Properties []propertiesRecord // those of this batch's responses, each once
	Responses  []responseRecord
	Requesters []requesterRecord // those of this batch's fetches, each once
	Fetches    []fetchRecord
	Skips      []skipRecord
	Anchors    []anchorRecord
	Hosts      []hostRecord
	Starts     []uint32
	Landings   []arrivalRecord
	Rechecks   []arrivalRecord
	Robots     []robotsFileRecord
	Sitemaps   []sitemapRecord
	// HasServedAlike tells an empty ServedAlike from none.
	HasServedAlike bool
	ServedAlike    []uint16
	Hosting        []hostingRecord // none or one
	Traps          []trapRecord
	SpotChecks     []spotChecksRecord // none or one
	HadCredentials bool
	List           []listEntryRecord
	Logs           []byte // a gob stream with a logsRecord; since format 3
}

// batchState is what the records of one batch have in common.
type batchState struct {
	properties shared[site.Properties]
	requesters shared[site.Requester]
	fetch      site.Fetch      // the previous one
	anchor     site.AnchorText // the previous one
}

func convertBatch(c *converter, r *batchRecord, b *site.Batch) {
	var state batchState
	tables := func() {
		list(c, &r.Properties, &state.properties.values, convertProperties)
		list(c, &r.Requesters, &state.requesters.values, convertRequester)
	}
	if c.reading {
		c.addURLs(r.URLs)
		c.responses += len(r.Responses)
		tables()
	} else {
		defer tables() // the responses and fetches fill them
	}
	field(c, &r.URLs, &b.URLs)
	list(c, &r.Responses, &b.Responses, state.convertResponse)
	list(c, &r.Fetches, &b.Fetches, state.convertFetch)
	list(c, &r.Skips, &b.Skips, convertSkip)
	list(c, &r.Anchors, &b.Anchors, state.convertAnchor)
	list(c, &r.Hosts, &b.Hosts, convertHost)
	list(c, &r.Starts, &b.Starts, urlID)
	list(c, &r.Landings, &b.Landings, convertArrival)
	list(c, &r.Rechecks, &b.Rechecks, convertArrival)
	list(c, &r.Robots, &b.Robots, convertRobotsFile)
	list(c, &r.Sitemaps, &b.Sitemaps, convertSitemap)
	list(c, &r.Traps, &b.Traps, convertTrap)
	if r.HasServedAlike {
		b.ServedAlike = new(site.BotSet)
	}
	if b.ServedAlike != nil {
		r.HasServedAlike = true
		botSet(c, &r.ServedAlike, b.ServedAlike)
	}
	optional(c, &r.Hosting, &b.Hosting, convertHosting)
	optional(c, &r.SpotChecks, &b.SpotChecks, convertSpotChecks)
	field(c, &r.HadCredentials, &b.HadCredentials)
	list(c, &r.List, &b.List, convertListEntry)
	packedLogs(c, &r.Logs, &b.Logs)
}

// listEntryRecord is a row of the user's list or redirect map.
type listEntryRecord struct {
	URL, Expected uint32
	Reported      string
	Old, Gone     bool
}

func convertListEntry(c *converter, r *listEntryRecord, v *site.ListEntry) {
	urlID(c, &r.URL, &v.URL)
	optionalURLID(c, &r.Expected, &v.Expected)
	field(c, &r.Reported, &v.Reported)
	field(c, &r.Old, &v.Old)
	field(c, &r.Gone, &v.Gone)
}

// responseRecord takes the run's next response number.
type responseRecord struct {
	Properties  int // a position in batchRecord.Properties
	Title       string
	Fingerprint uint64
	Template    uint32
	Checksum    uint32
	Links       linksRecord
}

func (s *batchState) convertResponse(c *converter, r *responseRecord, v *site.Response) {
	s.properties.convert(c, &r.Properties, &v.Properties)
	field(c, &r.Title, &v.Title)
	field(c, &r.Fingerprint, &v.Fingerprint)
	field(c, &r.Template, &v.Template)
	field(c, &r.Checksum, &v.Checksum)
	links(c, &r.Links, &v.Links)
}

// propertiesRecord is the part of a response that many pages share.
type propertiesRecord struct {
	Status          int
	Error           string
	ContentType     string
	Barrier         uint8
	Tags            []tagRecord
	LateTags        []tagRecord
	Rendered        bool
	RenderedTags    []tagRecord
	OverShortLimit  bool
	OverLimit       bool
	AppShell        bool
	CanonicalInBody bool
	RenderedFor     []uint16
	RenderError     string
	Withheld        []string

	CharsetUndeclared  bool
	CanonicalQualifier string
	Appearance         uint8

	EmptyRaw      bool
	EmptyRendered bool
	CutFiles      []string
}

func convertProperties(c *converter, r *propertiesRecord, v *site.Properties) {
	field(c, &r.Status, &v.Status)
	field(c, &r.Error, &v.Error)
	field(c, &r.ContentType, &v.ContentType)
	barriers.convert(c, &r.Barrier, &v.Barrier)
	list(c, &r.Tags, &v.Tags, convertTag)
	list(c, &r.LateTags, &v.LateTags, convertTag)
	field(c, &r.Rendered, &v.Rendered)
	list(c, &r.RenderedTags, &v.RenderedTags, convertTag)
	field(c, &r.OverShortLimit, &v.OverShortLimit)
	field(c, &r.OverLimit, &v.OverLimit)
	field(c, &r.AppShell, &v.AppShell)
	field(c, &r.CanonicalInBody, &v.CanonicalInBody)
	botSet(c, &r.RenderedFor, &v.RenderedFor)
	field(c, &r.RenderError, &v.RenderError)
	field(c, &r.Withheld, &v.Withheld)
	field(c, &r.CharsetUndeclared, &v.CharsetUndeclared)
	field(c, &r.CanonicalQualifier, &v.CanonicalQualifier)
	appearances.convert(c, &r.Appearance, &v.Appearance)
	field(c, &r.EmptyRaw, &v.EmptyRaw)
	field(c, &r.EmptyRendered, &v.EmptyRendered)
	field(c, &r.CutFiles, &v.CutFiles)
}

// tagRecord is a robots meta tag, or a part of an X-Robots-Tag header.
type tagRecord struct {
	Place     uint8
	Name      string
	Content   string
	Attribute string
}

func convertTag(c *converter, r *tagRecord, v *metatags.Tag) {
	tagPlaces.convert(c, &r.Place, &v.Place)
	field(c, &r.Name, &v.Name)
	field(c, &r.Content, &v.Content)
	field(c, &r.Attribute, &v.Attribute)
}

// fetchRecord is one request. Each step is from the batch's previous fetch, or from zero.
type fetchRecord struct {
	Requester    int // a position in batchRecord.Requesters
	URLStep      int32
	ResponseStep int32
	AtStep       int32 // in seconds
}

func (s *batchState) convertFetch(c *converter, r *fetchRecord, v *site.Fetch) {
	s.requesters.convert(c, &r.Requester, &v.Requester)
	step(c, &r.URLStep, &v.URL, &s.fetch.URL)
	step(c, &r.ResponseStep, &v.Response, &s.fetch.Response)
	step(c, &r.AtStep, &v.At, &s.fetch.At)
	c.renumber(&v.URL)
	c.checkResponse(v.Response)
}

// requesterRecord says in whose name a request was made.
type requesterRecord struct {
	As          string // a bot's name; empty for a browser
	Browser     bool
	For         []uint16
	Probe       bool
	CarriedOver bool
}

func convertRequester(c *converter, r *requesterRecord, v *site.Requester) {
	switch {
	case r.Browser:
		v.As = site.Browser
	case v.As == site.Browser:
		r.Browser = true
	default:
		field(c, &r.As, &v.As)
	}
	botSet(c, &r.For, &v.For)
	field(c, &r.Probe, &v.Probe)
	field(c, &r.CarriedOver, &v.CarriedOver)
}

// skipRecord is a URL that was not requested.
type skipRecord struct {
	URL    uint32
	Reason uint8
}

func convertSkip(c *converter, r *skipRecord, v *site.Skip) {
	urlID(c, &r.URL, &v.URL)
	skipReasons.convert(c, &r.Reason, &v.Reason)
}

// anchorRecord is the text of a link. Each step is from the batch's previous anchor, or from zero.
type anchorRecord struct {
	FromStep int32
	ToStep   int32
	RankStep int32
	Text     string
}

func (s *batchState) convertAnchor(c *converter, r *anchorRecord, v *site.AnchorText) {
	step(c, &r.FromStep, &v.From, &s.anchor.From)
	step(c, &r.ToStep, &v.To, &s.anchor.To)
	step(c, &r.RankStep, &v.Rank, &s.anchor.Rank)
	field(c, &r.Text, &v.Text)
	c.renumber(&v.From)
	c.renumber(&v.To)
}

// hostRecord is a host that is in scope for some bots.
type hostRecord struct {
	Key  string
	Bots []uint16
}

func convertHost(c *converter, r *hostRecord, v *site.Host) {
	field(c, &r.Key, &v.Key)
	botSet(c, &r.Bots, &v.Bots)
}

// arrivalRecord is some bots at a URL.
type arrivalRecord struct {
	URL  uint32
	Bots []uint16
}

func convertArrival(c *converter, r *arrivalRecord, v *site.Arrival) {
	urlID(c, &r.URL, &v.URL)
	botSet(c, &r.Bots, &v.Bots)
}

// robotsFileRecord is the answer to a request for a robots.txt.
type robotsFileRecord struct {
	Origin        string
	For           []uint16
	Status        int
	Body          string
	Detail        string
	Challenge     bool
	BrowserStatus int
}

func convertRobotsFile(c *converter, r *robotsFileRecord, v *site.RobotsFile) {
	field(c, &r.Origin, &v.Origin)
	botSet(c, &r.For, &v.For)
	field(c, &r.Status, &v.Status)
	field(c, &r.Body, &v.Body)
	field(c, &r.Detail, &v.Detail)
	field(c, &r.Challenge, &v.Challenge)
	field(c, &r.BrowserStatus, &v.BrowserStatus)
}

// sitemapRecord is one sitemap file, as some bots found it.
type sitemapRecord struct {
	URL        string
	Parent     string
	Guessed    bool
	For        []uint16
	AskedBy    []uint16
	Entries    linksRecord
	Alternates []alternateRecord
	Problem    uint8
	Detail     string
}

func convertSitemap(c *converter, r *sitemapRecord, v *site.Sitemap) {
	field(c, &r.URL, &v.URL)
	field(c, &r.Parent, &v.Parent)
	field(c, &r.Guessed, &v.Guessed)
	botSet(c, &r.For, &v.For)
	botSet(c, &r.AskedBy, &v.AskedBy)
	links(c, &r.Entries, &v.Entries)
	list(c, &r.Alternates, &v.Alternates, convertAlternate)
	sitemapProblems.convert(c, &r.Problem, &v.Problem)
	field(c, &r.Detail, &v.Detail)
}

// alternateRecord is an hreflang link in a sitemap. Of is zero if the page's own URL was not kept.
type alternateRecord struct{ Of, To uint32 }

func convertAlternate(c *converter, r *alternateRecord, v *site.Alternate) {
	optionalURLID(c, &r.Of, &v.Of)
	urlID(c, &r.To, &v.To)
}

// hostingRecord is what a built folder's files say about how it will be served.
type hostingRecord struct {
	MisplacedRobots string
	UnappliedRules  []unappliedRuleRecord
}

func convertHosting(c *converter, r *hostingRecord, v *site.Hosting) {
	field(c, &r.MisplacedRobots, &v.MisplacedRobots)
	list(c, &r.UnappliedRules, &v.UnappliedRules, convertUnappliedRule)
}

// unappliedRuleRecord is a static host's rule that the crawl could not follow.
type unappliedRuleRecord struct {
	File   string
	Line   int
	Text   string
	Reason uint8
}

func convertUnappliedRule(c *converter, r *unappliedRuleRecord, v *site.UnappliedRule) {
	field(c, &r.File, &v.File)
	field(c, &r.Line, &v.Line)
	field(c, &r.Text, &v.Text)
	unappliedReasons.convert(c, &r.Reason, &v.Reason)
}

// trapRecord is an endless URL space.
type trapRecord struct {
	Pattern    string
	Example    uint32
	Parameters []string
}

func convertTrap(c *converter, r *trapRecord, v *site.Trap) {
	field(c, &r.Pattern, &v.Pattern)
	urlID(c, &r.Example, &v.Example)
	field(c, &r.Parameters, &v.Parameters)
}

// spotChecksRecord is the requests before and after the crawl.
type spotChecksRecord struct {
	Opening []spotCheckRecord // none or one
	Closing []spotCheckRecord
}

func convertSpotChecks(c *converter, r *spotChecksRecord, v *site.SpotChecks) {
	optional(c, &r.Opening, &v.Opening, convertSpotCheck)
	list(c, &r.Closing, &v.Closing, convertSpotCheck)
}

// spotCheckRecord is one of them. URL is zero for the made-up URL.
type spotCheckRecord struct {
	URL        uint32
	For        []uint16
	Properties propertiesRecord
	Template   uint32
	Location   string
}

func convertSpotCheck(c *converter, r *spotCheckRecord, v *site.SpotCheck) {
	optionalURLID(c, &r.URL, &v.URL)
	botSet(c, &r.For, &v.For)
	convertProperties(c, &r.Properties, &v.Properties)
	field(c, &r.Template, &v.Template)
	field(c, &r.Location, &v.Location)
}
