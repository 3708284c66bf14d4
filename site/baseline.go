package site

import "slices"

// sharing is what a baseline needs to find its facts among those of a later crawl.
type sharing struct {
	later       *Crawl
	responseIDs []ResponseID // by the baseline's own numbers
}

// NewBaseline starts an empty crawl for a previous run. It numbers URLs as c does, and takes memory
// only for what differs from c, which must not be added to afterwards. It keeps no link texts, and gives those of c.
// Fill it by ReplayURLs, and by Replay of batches that have those IDs and no URLs.
func (c *Crawl) NewBaseline(run Run) *Crawl {
	baseline := NewCrawl(run.Settings, run.Started)
	baseline.Run, baseline.contents = run, c.contents
	baseline.sharing = &sharing{later: c, responseIDs: make([]ResponseID, 1, c.responses.Len())}
	return baseline
}

// shareResponses adds those of a batch's responses that the later crawl did not get, and returns its fetches with their IDs.
func (c *Crawl) shareResponses(b Batch) []Fetch {
	first := ResponseID(len(c.sharing.responseIDs))
	urls := make([]ID, len(b.Responses))
	for _, fetch := range b.Fetches {
		if fetch.Response >= first {
			urls[fetch.Response-first] = fetch.URL
		}
	}
	for i, response := range b.Responses {
		c.sharing.responseIDs = append(c.sharing.responseIDs, c.shareResponse(urls[i], response))
	}
	fetches := slices.Clone(b.Fetches)
	for i := range fetches {
		fetches[i].Response = c.sharing.responseIDs[fetches[i].Response]
	}
	return fetches
}

func (c *Crawl) shareResponse(url ID, response Response) ResponseID {
	var similar ResponseID
	if later := c.sharing.later; later.has(url) {
		for fetch := range later.Fetches(url) {
			similar = fetch.Response
			if c.Links(similar) == response.Links {
				break
			}
		}
	}
	record := c.newResponseRecord(response, c.propertiesNumber(response.Properties), *c.responses.At(uint32(similar)))
	if similar != 0 && record == *c.responses.At(uint32(similar)) {
		return similar
	}
	return ResponseID(c.responses.Add(record))
}
