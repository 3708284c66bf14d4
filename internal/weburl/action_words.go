package weburl

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
)

// wordKind is what a word says about a URL. The verbs come last, from the weakest sign of an action to the strongest.
type wordKind uint8

const (
	unknownWord wordKind = iota
	numberWord
	fillerWord
	proseWord  // marks a title or an explanation
	objectWord // what an action is done to
	cartWord   // a list that a link adds to
	formVerb   // leads to a form, except on a cart
	nounVerb   // more often a noun: /watch/5, /archive/2020
	changeVerb
	undoVerb // harmful, but also begins ordinary phrases: cancel-culture, del-mar
	deleteVerb
	signOutVerb
)

var vocabulary = indexWords(map[wordKind]string{
	fillerWord: `all my to from as do now me up down ajax api admin by id this one selected bulk batch mass quick force soft
		全部 所有 批量 我的 到 从 從`,
	proseWord: `a an the how why what when where your you is are can not or and vs of with without about policy policies guide guides
		tutorial faq faqs help tips terms instructions explained success successful
		如何 怎么 怎麼 怎样 怎樣 为什么 為什麼 什么 什麼 教程 方法 政策 说明 說明 指南 须知 須知 流程 规则 規則 协议 協議 技巧 成功 的 了 吗 嗎`,
	objectWord: `item items post posts comment comments user users account member customer order orders product products file files
		page node topic topics thread threads forum forums reply message messages msg pm mail email photo image img pic attachment
		article news entry record row data link address card coupon subscription newsletter booking payment session sessions cookie cookies
		cache log logs history friend group tag category cat task notification notifications read unread plugin module profile review
		2fa mfa totp otp twofactor token tokens webhook integration plan membership trial invite invitation
		文章 帖子 主题 主題 评论 評論 留言 回复 回覆 用户 用戶 会员 會員 账号 账户 帐号 帳號 订单 訂單 商品 文件 图片 圖片 地址 消息 记录 記錄 缓存 登录 登入 系统`,
	cartWord: `cart basket bag wishlist compare favorites favourites fav 购物车 購物車 收藏夹`,
	formVerb: `add update change set save 添加 加入 修改 更新`,
	nounVerb: `watch block archive close move hide flag mark bookmark favorite favourite star pin join leave send resend run buy pay
		duplicate copy spam bump patrol make promote report install switch 收藏 购买 購買 关闭 關閉`,
	changeVerb: `empty clear flush reset approve unapprove reject accept decline confirm activate enable disable toggle publish
		lock unlock ban unban unblock suspend restore revert rollback undo vote upvote downvote like unlike dislike follow subscribe apply
		reorder regenerate rotate impersonate downgrade markpatrolled exit quit kill 点赞 點讚 投票 关注 關注 订阅 訂閱 审核 審核 禁用 启用 啟用 恢复 重置 确认 確認`,
	undoVerb: `del rm trash cancel refund purge erase wipe discard terminate disconnect unlink quxiao tuikuan 取消 退款 撤销 撤銷`,
	deleteVerb: `delete remove destroy undelete untrash unsubscribe unsub optout revoke deactivate unpublish uninstall unfollow unfriend
		unwatch unflag addto closeaccount markread markall markas orderagain runcron buynow shanchu qingkong 删除 刪除 删帖 移除 清空 清除 退订 退訂 解绑 解綁`,
	signOutVerb: `logout logoff loginout signout signoff endsession tuichu zhuxiao 退出 登出 注销 註銷`,
})

const (
	maxRunTogether = 32 // bytes; a longer word is a token, not words run together
	maxHanWord     = len("购物车")
)

func indexWords(lists map[wordKind]string) map[string]wordKind {
	index := map[string]wordKind{}
	for kind, list := range lists {
		for _, word := range strings.Fields(list) {
			index[word] = kind
		}
	}
	return index
}

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(list) {
		set[word] = true
	}
	return set
}

// phrase sums up the words of a path segment, or of a parameter's name or value.
type phrase struct {
	verb           wordKind // the strongest, if there is any
	first, last    wordKind // apart from numbers and fillers
	words, unknown int      // how many words there are apart from those, and how many of them are unknown
	object, cart   bool     // whether it has a word of each kind
	prose, number  bool
	slug           bool // written with hyphens or spaces, as titles are
}

func (p *phrase) add(kind wordKind) {
	switch kind {
	case numberWord:
		p.number = true
		return
	case fillerWord:
		return
	case unknownWord:
		p.unknown++
	case proseWord:
		p.prose = true
	case objectWord:
		p.object = true
	case cartWord:
		p.object, p.cart = true, true
	default:
		p.verb = max(p.verb, kind)
	}
	if p.words == 0 {
		p.first = kind
	}
	p.last = kind
	p.words++
}

func readPhrase(text string) phrase {
	p := phrase{slug: strings.ContainsAny(text, "- ")}
	for word, rest := cutWord(text); word != ""; word, rest = cutWord(rest) {
		switch {
		case word[0] >= utf8.RuneSelf:
			p.addHan(word)
		case word[0] <= '9':
			if next, after := cutWord(rest); vocabulary[word+next] == objectWord { // 2fa
				rest = after
				p.add(objectWord)
			} else {
				p.add(numberWord)
			}
		default:
			// Some verbs are written in two parts: log-out, sign_off.
			if next, after := cutWord(rest); next != "" && vocabulary[word+next] >= changeVerb {
				word, rest = word+next, after
			}
			p.addLatin(word)
		}
	}
	return p
}

type byteClass uint8

const (
	separatorByte byteClass = iota
	digitByte
	lowerByte
	upperByte
	nonASCIIByte
)

func classOf(c byte) byteClass {
	switch {
	case 'a' <= c && c <= 'z':
		return lowerByte
	case 'A' <= c && c <= 'Z':
		return upperByte
	case '0' <= c && c <= '9':
		return digitByte
	case c >= utf8.RuneSelf:
		return nonASCIIByte
	}
	return separatorByte
}

// cutWord returns the first word in lower case. It ends at punctuation, a digit or the next hump of camelCase.
func cutWord(text string) (word, rest string) {
	for text != "" && classOf(text[0]) == separatorByte {
		text = text[1:]
	}
	if text == "" {
		return "", ""
	}
	class, end := classOf(text[0]), 1
	if class == upperByte && len(text) > 1 && classOf(text[1]) == lowerByte {
		class = lowerByte
	}
	for end < len(text) && classOf(text[end]) == class {
		end++
	}
	if class == upperByte && end < len(text) && classOf(text[end]) == lowerByte {
		end-- // the L of SSOLogout
	}
	return strings.ToLower(text[:end]), text[end:]
}

// inflections are the endings that make a verb no command, as in "deleted" and "destroyer".
var inflections = wordSet("d s r ed er rs ers ing able ables")

func (p *phrase) addLatin(word string) {
	if kind, known := vocabulary[word]; known || len(word) > maxRunTogether {
		p.add(kind)
		return
	}
	if p.addRunTogether(word) {
		return
	}
	// Ordinary words hardly ever have one of these letters after "del", so this is a command such as delwidget.
	if rest, found := strings.CutPrefix(word, "del"); found && len(rest) > 2 && strings.Contains("bcdgjknqrsvwz", rest[:1]) {
		p.add(undoVerb)
	}
	// Only the plainest verbs are looked for beside an unknown word, or model and delivery would hold "del".
	for size := len("delete"); size < len(word) && size <= len("unsubscribe"); size++ {
		if kind := vocabulary[word[:size]]; kind >= deleteVerb && !inflections[word[size:]] {
			p.add(kind)
			break
		}
		if kind := vocabulary[word[len(word)-size:]]; kind >= deleteVerb {
			p.add(unknownWord)
			p.add(kind)
			return
		}
	}
	p.add(unknownWord)
}

// addRunTogether adds the words of "addtocart", and none unless all are known.
func (p *phrase) addRunTogether(word string) bool {
	for size := 2; size <= len(word); size++ {
		if kind := vocabulary[word[:size]]; kind != unknownWord && kind != proseWord {
			longer := *p
			longer.add(kind)
			if size == len(word) || longer.addRunTogether(word[size:]) {
				*p = longer
				return true
			}
		}
	}
	return false
}

// addHan takes the longest known word at each point, and counts two other characters as a word.
func (p *phrase) addHan(text string) {
	for others := 0; text != ""; {
		size := min(len(text), maxHanWord)
		for size > 0 && vocabulary[text[:size]] == unknownWord {
			size--
		}
		if size > 0 {
			p.add(vocabulary[text[:size]])
			others = 0
		} else {
			_, size = utf8.DecodeRuneInString(text)
			if others%2 == 0 {
				p.add(unknownWord)
			}
			others++
		}
		text = text[size:]
	}
}

// unescapeText reads percent-encoded UTF-8 or GBK.
func unescapeText(escaped string) string {
	text := Unescape(escaped)
	if text == escaped {
		return escaped
	}
	// Some GBK is also valid UTF-8, but then for letters of two bytes, never for Chinese.
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 && utf8.RuneLen(r) == 2 }) {
		return text
	}
	if decoded, err := simplifiedchinese.GBK.NewDecoder().String(text); err == nil {
		return decoded
	}
	return text
}
