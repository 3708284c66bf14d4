package site

// Trap is an endless URL space that the crawler stopped in.
type Trap struct {
	Pattern    string   // what its URLs have in common; no other trap of the crawl has it
	Example    ID       // one of the URLs that were not requested
	Parameters []string // the facets that multiply, as weburl.Facet names them, or the session id
}
