package report

import (
	"github.com/xuri/excelize/v2"

	"botaudit/audit"
)

// bookStyles are a workbook's style ids.
type bookStyles struct {
	title, label, header, number, wrapped int
	severity                              map[audit.Severity]int
	tone                                  map[tone]int
}

func (b *book) newStyles() bookStyles {
	const ink, rule, errorInk, warningInk, noticeInk, cleanInk = "1C2733", "D9DEE4", "A8301A", "7A5200", "1F5A8A", "0B6651"
	add := func(style excelize.Style) int {
		id, err := b.frame.NewStyle(&style)
		b.ok(err)
		return id
	}
	strong := func(color string, size float64) *excelize.Font {
		return &excelize.Font{Bold: true, Color: color, Size: size, Family: "Calibri"}
	}
	fill := func(color string) excelize.Fill {
		return excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{color}}
	}
	underline := []excelize.Border{{Type: "bottom", Color: rule, Style: 1}}
	severity := func(color, ground string) int {
		return add(excelize.Style{Font: strong(color, 11), Fill: fill(ground), Border: underline, Alignment: &excelize.Alignment{Vertical: "top"}})
	}
	verdict := func(color string) int { return add(excelize.Style{Font: strong(color, 13)}) }
	return bookStyles{
		title:   add(excelize.Style{Font: strong(ink, 18)}),
		label:   add(excelize.Style{Font: strong(ink, 11)}),
		header:  add(excelize.Style{Font: strong("FFFFFF", 11), Fill: fill(ink)}),
		number:  add(excelize.Style{Alignment: &excelize.Alignment{Horizontal: "left"}}),
		wrapped: add(excelize.Style{Border: underline, Alignment: &excelize.Alignment{Horizontal: "left", Vertical: "top", WrapText: true}}),
		severity: map[audit.Severity]int{
			audit.Error: severity(errorInk, "FBE6E1"), audit.Warning: severity(warningInk, "FDF1D3"), audit.Notice: severity(noticeInk, "E4EFF8"),
		},
		tone: map[tone]int{
			toneClean: verdict(cleanInk), toneWarning: verdict(warningInk), toneError: verdict(errorInk), toneIncomplete: verdict(errorInk),
		},
	}
}
