// Package lang holds report wording in English and Simplified Chinese.
// Each phrase is declared once, in both languages, beside the code that uses it.
package lang

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"
)

// Language is a report language, by its code.
type Language string

// The languages. The zero value reads as English.
const (
	English Language = "en"
	Chinese Language = "zh"
)

const forClients = "+client"

// ForClients returns the language without hints, for a reader who does not run the program.
func (l Language) ForClients() Language {
	if l.IsChinese() {
		return Chinese + forClients
	}
	return English + forClients
}

// IsChinese reports whether the language is Chinese, with or without hints.
func (l Language) IsChinese() bool { return l == Chinese || l == Chinese+forClients }

func (l Language) hasHints() bool { return l != English+forClients && l != Chinese+forClients }

// Parse reads a language code such as "en", "zh" or "zh-CN".
func Parse(code string) (Language, error) {
	base, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(code, "_", "-")), "-")
	if l := Language(base); l == English || l == Chinese {
		return l, nil
	}
	return "", fmt.Errorf("unknown language %q: use en or zh", code)
}

// Phrase is a format string, as for fmt, in each language.
type Phrase struct {
	English, Chinese string
	EnglishOne       string // for a count of 1, if it differs
	hint             *Phrase
	key              message.Reference // boxed once, not at each use
	bare             bound             // likewise
	register         sync.Once
}

var (
	phrases  []*Phrase
	messages = catalog.NewBuilder()
	printers = map[bool]*message.Printer{
		false: message.NewPrinter(language.English, message.Catalog(messages)),
		true:  message.NewPrinter(language.Chinese, message.Catalog(messages)),
	}
)

// New declares a phrase. Call it only to initialise a package's variables.
func New(english, chinese string) *Phrase {
	phrase := &Phrase{English: english, Chinese: chinese, key: strconv.Itoa(len(phrases))}
	phrase.bare.phrase, phrases = phrase, append(phrases, phrase)
	return phrase
}

// Counted declares a phrase whose English depends on whether its first argument is 1.
func Counted(one, other, chinese string) *Phrase {
	phrase := New(other, chinese)
	phrase.EnglishOne = one
	return phrase
}

// Hint adds what only the person at the terminal can act on, such as a flag. It follows the phrase, except
// in a language that is ForClients, and takes no arguments. Nothing but a hint may name a flag or a command.
func (p *Phrase) Hint(english, chinese string) *Phrase {
	p.hint = &Phrase{English: english, Chinese: chinese}
	return p
}

// after joins a hint to the words before it: as a sentence of its own if they end one, and else as a clause.
func (p *Phrase) after(words string, l Language) string {
	switch {
	case l.IsChinese() && strings.HasSuffix(words, "。"):
		return words + p.Chinese
	case l.IsChinese():
		return words + "；" + p.Chinese
	case strings.HasSuffix(words, "."):
		return words + " " + p.English
	}
	return words + "; " + p.English
}

// Phrases returns every phrase declared.
func Phrases() []*Phrase { return phrases }

// In words the phrase. An argument that is a Text is worded in the same language.
func (p *Phrase) In(l Language, args ...any) string {
	words := p.English
	if l.IsChinese() {
		words = p.Chinese
	}
	if len(args) > 0 || strings.Contains(words, "%") {
		words = p.format(l, args)
	}
	if p.hint != nil && l.hasHints() {
		return p.hint.after(words, l)
	}
	return words
}

func (p *Phrase) format(l Language, args []any) string {
	// Compiling on first use keeps hundreds of phrases out of start-up.
	p.register.Do(func() {
		english, key := catalog.String(p.English), p.key.(string)
		_ = messages.SetString(language.Chinese, key, p.Chinese)
		if p.EnglishOne == "" {
			_ = messages.Set(language.English, key, english)
		} else {
			_ = messages.Set(language.English, key, plural.Selectf(1, "", "=1", p.EnglishOne, "other", english))
		}
	})
	worded := make([]any, len(args))
	for i, arg := range args {
		if text, nested := arg.(Text); nested {
			arg = text.In(l)
		}
		worded[i] = arg
	}
	return printers[l.IsChinese()].Sprintf(p.key, worded...)
}

// With binds arguments, leaving the language to be chosen later.
func (p *Phrase) With(args ...any) Text {
	if len(args) == 0 {
		return Text{&p.bare}
	}
	return Text{&bound{phrase: p, args: args}}
}

// Verbatim is a text that is worded already.
func Verbatim(english, chinese string) Text { return Text{&bound{args: []any{english, chinese}}} }

// HintOf is Verbatim for words that only the terminal shows, such as an error that names a file.
func HintOf(english, chinese string) Text {
	return Text{&bound{args: []any{english, chinese}, isHint: true}}
}

// Text is a phrase with its arguments. The zero value is empty.
type Text struct{ *bound }

type bound struct {
	phrase *Phrase // nil if the arguments are the English and the Chinese
	args   []any
	isHint bool
}

// In words the text.
func (t Text) In(l Language) string {
	switch {
	case t.IsZero(), t.isHint && !l.hasHints():
		return ""
	case t.phrase == nil && l.IsChinese():
		return fmt.Sprint(t.args[1])
	case t.phrase == nil:
		return fmt.Sprint(t.args[0])
	}
	return t.phrase.In(l, t.args...)
}

// IsZero reports whether there is no text.
func (t Text) IsZero() bool { return t.bound == nil }

// Equal reports whether two texts have the same phrase and arguments, which must be comparable.
func (t Text) Equal(other Text) bool {
	if t == other || t.IsZero() || other.IsZero() {
		return t == other
	}
	return t.phrase == other.phrase && slices.EqualFunc(t.args, other.args, func(a, b any) bool {
		text, nested := a.(Text)
		otherText, alsoNested := b.(Text)
		return a == b || nested && alsoNested && text.Equal(otherText)
	})
}
