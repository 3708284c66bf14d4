package urllist

import "slices"

// isPlaceholder reports a value that an analytics export has in a URL's place, or the fence around a list that was copied from a chat.
func isPlaceholder(value string) bool {
	const longest = 20 // bytes; this spares most URLs the comparison
	return len(value) <= longest && isOneOf(value,
		"```", "(notset)", "(other)", "(none)", "(notprovided)", "others", "(未设置)", "（未设置）", "(其他)", "（其他）", "(nichtfestgelegt)",
		"total", "total:", "totals", "grandtotal", "subtotal", "sum", "总计", "合计", "汇总", "總計", "gesamt", "summe")
}

// isSummaryRow reports a row that holds totals, or the visits that an analytics tool could not assign to a page.
func isSummaryRow(r row, value string) bool {
	return isPlaceholder(value) || value == "" && !r.hasURL() && slices.ContainsFunc(r.cells, isPlaceholder)
}

// startsDailyTable reports the header of the figures by day that Google Analytics puts below its table of pages.
func startsDailyTable(value string) bool {
	return len(value) <= len("Day Index") && isOneOf(value, "dayindex", "nthday", "日索引", "第n天")
}
