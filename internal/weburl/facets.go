package weburl

import (
	"regexp"
	"slices"
	"strings"
)

// Facet is a choice that a URL makes: a query parameter, a path segment such as /color-red, or two folders such as /color/red.
// In a path, the name keeps its slash and separator, as in "/color-" and "/color/".
type Facet struct{ Name, Value string }

// InPath reports whether a facet's name is that of one in the path.
func InPath(name string) bool { return strings.HasPrefix(name, "/") }

// Mark returns the text that comes before a facet's value in a URL.
func Mark(name string) string {
	if InPath(name) {
		return name
	}
	return name + "="
}

var itemSeparators = strings.NewReplacer("|", ",", "+", ",", "%2C", ",", "%7C", ",")

// List returns the items of a value such as red,blue.
func (f Facet) List() []string { return strings.Split(itemSeparators.Replace(f.Value), ",") }

// Items counts them.
func (f Facet) Items() int {
	if !strings.ContainsAny(f.Value, ",|+%") {
		return 1
	}
	return len(f.List())
}

// Pages of a list and translations are content of their own, so these make no facet.
const pagingNames = "page paged pg pageno pagenum start offset"

var paging, pagingAndLanguage = wordSet(pagingNames), wordSet(pagingNames + " lang language locale hl lng")

// Facets splits a normalised URL into its facets and the rest of its path, origin included.
// The values of a repeated name are joined by commas.
//
// Any two folders look like /color/red, so they are a facet only if the name is in pathNames, which must be sorted.
// The same goes for a segment like /color-red when the URL has a query.
func Facets(normal string, pathNames []string) (base string, facets []Facet) {
	add := func(key string, facet Facet) {
		i := slices.IndexFunc(facets, func(f Facet) bool { return f.Name == facet.Name })
		if i >= 0 {
			facets[i].Value += "," + facet.Value
		} else if key != "" && !pagingAndLanguage[parameterKey(key)] {
			facets = append(facets, facet)
		}
	}
	isKnown := func(name string) bool {
		_, found := slices.BinarySearch(pathNames, name)
		return found
	}
	base, query, _ := strings.Cut(normal, "?")
	if query == "" || len(pathNames) > 0 {
		folders := appendFolders(make([]string, 0, 16), base)
		kept := append(make([]string, 0, 16), Origin(normal))
		for i := 0; i < len(folders); i++ {
			folder := folders[i]
			end := strings.IndexFunc(folder, func(r rune) bool { return r < 'a' || r > 'z' })
			switch {
			case len(pathNames) > 0 && i+1 < len(folders) && isKnown("/"+folder+"/"):
				i++
				add(folder, Facet{"/" + folder + "/", folders[i]})
			case end > 0 && end < len(folder)-1 && strings.IndexByte("-_:=", folder[end]) >= 0 && (query == "" || isKnown("/"+folder[:end+1])):
				add(folder[:end], Facet{"/" + folder[:end+1], folder[end+1:]})
			default:
				kept = append(kept, folder)
			}
		}
		base = strings.Join(kept, "/")
	}
	if query != "" {
		for pair := range strings.SplitSeq(query, "&") {
			name, value, _ := strings.Cut(pair, "=")
			add(name, Facet{strings.TrimLeft(name, "/"), value})
		}
	}
	return base, facets
}

func appendFolders(folders []string, withoutQuery string) []string {
	for folder := range strings.SplitSeq(strings.Trim(Path(withoutQuery), "/"), "/") {
		folders = append(folders, folder)
	}
	return folders
}

// HasFolderPairs reports whether a path could be read as two names in a row, each with its value, as in /color/red/size/m.
func HasFolderPairs(normal string) bool {
	path := WithoutQuery(normal)
	if strings.Count(Path(path), "/") < 4 {
		return false
	}
	folders := appendFolders(make([]string, 0, 16), path)
	for i := range folders {
		if startsTwoPairs(folders[i:]) {
			return true
		}
	}
	return false
}

func startsTwoPairs(folders []string) bool {
	return len(folders) >= 4 && mayNameFacet(folders[0]) && mayNameFacet(folders[2])
}

// mayNameFacet is false for numbers, files, paging, and languages or versions such as en and v2.
func mayNameFacet(folder string) bool {
	isLetter := func(c byte) bool { return c|0x20-'a' < 26 }
	return folder != "" && isLetter(folder[0]) && !strings.Contains(folder, ".") && !pagingAndLanguage[folder] &&
		(len(folder) != 2 || !isLetter(folder[1]) && folder[0] != 'v')
}

var filterWords = wordSet("color colour size brand price material style rating sort order filter min max")

// FolderPairNames returns the names of the facets that a path writes as /color/red/size/m. They are told from the levels
// of a tree by a word that filters use, or by the site's other URLs: it has this one without the first pair, or with the two swapped.
func FolderPairNames(normal string, exists func(url string) bool) (names []string) {
	if !HasFolderPairs(normal) {
		return nil
	}
	path := WithoutQuery(normal)
	folders, at := strings.Split(Path(path), "/"), len(Origin(path))
	for i, folder := range folders {
		if startsTwoPairs(folders[i:]) && folders[i+3] != "" {
			middle := at + len(folder) + len(folders[i+1]) + len("//")
			end := middle + len(folders[i+2]) + len("/") + len(folders[i+3])
			before, first, second, after := path[:at], path[at:middle-1], path[middle:end], path[end:]
			if filterWords[folder] || filterWords[folders[i+2]] || exists(before+second+after) || first != second && exists(before+second+"/"+first+after) {
				names = append(names, "/"+folder+"/", "/"+folders[i+2]+"/")
			}
		}
		at += len(folder) + len("/")
	}
	return names
}

// Choices counts the items that the facets with the given names choose.
func Choices(facets []Facet, names []string) (count int) {
	for _, facet := range facets {
		if slices.Contains(names, facet.Name) {
			count += facet.Items()
		}
	}
	return count
}

var digits = regexp.MustCompile(`\d+`)

// Shape returns a normalised URL with a * in place of each number of its path and query.
func Shape(normal string) string { return Origin(normal) + digits.ReplaceAllString(Path(normal), "*") }
