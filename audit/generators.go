package audit

import (
	"slices"
	"strings"

	"botaudit/audit/lang"
	"botaudit/site"
)

// generator is software that makes sites, and where it keeps the settings that findings are about.
type generator struct {
	assets []string // in the URL of a script or stylesheet of the start page
	robots string   // in its stock robots.txt, in lower case

	robotsFile, siteNoindex, pageNoindex, address *lang.Phrase // nil if it has no such setting
}

var nextNoindex = say("In Next.js, look for robots in the metadata or generateMetadata of the page and of the layouts above it.",
	"在 Next.js 中，请查看该页面及其上层布局的 metadata 或 generateMetadata 中的 robots。")

var generators = []generator{
	{
		assets: []string{"/_next/static/"},
		robotsFile: say("In Next.js, robots.txt comes from app/robots.ts, app/robots.txt or public/robots.txt.",
			"在 Next.js 中，robots.txt 来自 app/robots.ts、app/robots.txt 或 public/robots.txt。"),
		siteNoindex: nextNoindex, pageNoindex: nextNoindex,
		address: say("In Next.js, look at metadataBase in the root layout, and at the URLs in app/sitemap.ts.", "在 Next.js 中，请查看根布局中的 metadataBase，以及 app/sitemap.ts 中的网址。"),
	},
	{
		assets: []string{"/wp-includes/", "/wp-content/"}, robots: "/wp-admin/admin-ajax.php",
		robotsFile: say("WordPress makes robots.txt itself, through the robots_txt filter, unless the site's root folder has a file of that name.",
			"若网站根目录下没有 robots.txt 文件，WordPress 会通过 robots_txt 过滤器自行生成。"),
		siteNoindex: say(`In WordPress, look at "Discourage search engines from indexing this site" under Settings > Reading.`,
			"在 WordPress 中，请查看“设置 > 阅读”里的“建议搜索引擎不索引本站点”（Discourage search engines）。"),
		address: say("In WordPress, that is WordPress Address and Site Address under Settings > General, or WP_SITEURL and WP_HOME in wp-config.php.",
			"在 WordPress 中，即“设置 > 常规”里的“WordPress 地址（URL）”和“站点地址（URL）”，或 wp-config.php 中的 WP_SITEURL 和 WP_HOME。"),
	},
	{
		assets:      []string{"/load.php?lang="},
		siteNoindex: say("In MediaWiki, look at $wgDefaultRobotPolicy in LocalSettings.php.", "在 MediaWiki 中，请查看 LocalSettings.php 中的 $wgDefaultRobotPolicy。"),
		pageNoindex: say("In MediaWiki, look at $wgNamespaceRobotPolicies and $wgArticleRobotPolicies in LocalSettings.php.",
			"在 MediaWiki 中，请查看 LocalSettings.php 中的 $wgNamespaceRobotPolicies 和 $wgArticleRobotPolicies。"),
		address: say("In MediaWiki, that is $wgServer in LocalSettings.php.", "在 MediaWiki 中，即 LocalSettings.php 中的 $wgServer。"),
	},
	{
		assets: []string{"/cdn/shop/t/", "/cdn/shopifycloud/"}, robots: "we use shopify",
		robotsFile: say("In Shopify, add or edit the theme's templates/robots.txt.liquid, under Online Store > Themes > Edit code.",
			"在 Shopify 中，请在“在线商店 > 模板 > 编辑代码”里添加或修改 templates/robots.txt.liquid。"),
		pageNoindex: say("In Shopify, look at the page's seo.hidden metafield, and at the theme's layout/theme.liquid.",
			"在 Shopify 中，请查看该网页的 seo.hidden 元字段，以及模板的 layout/theme.liquid。"),
	},
}

// findGenerator goes by the start page's own scripts and stylesheets, and else by robots.txt.
func (v *view) findGenerator() (generator, bool) {
	var assets []string
	for _, landing := range v.Landings() {
		for answer := range v.Answers(landing.URL, landing.Bots) {
			for link := range v.Links(answer).All() {
				if url := v.URL(link.To); link.Kind == site.Leak || link.Kind == site.Asset && v.InScope(url) {
					assets = append(assets, url)
				}
			}
		}
	}
	all := strings.Join(assets, " ")
	at := slices.IndexFunc(generators, func(g generator) bool {
		return slices.ContainsFunc(g.assets, func(sign string) bool { return strings.Contains(all, sign) })
	})
	if at < 0 && len(v.files) > 0 {
		body := strings.ToLower(v.files[0].Body)
		at = slices.IndexFunc(generators, func(g generator) bool { return g.robots != "" && strings.Contains(body, g.robots) })
	}
	if at < 0 {
		return generator{}, false
	}
	return generators[at], true
}

// nameSettings adds to the findings' advice where the site's generator keeps the setting concerned.
func (v *view) nameSettings(findings []*Finding) {
	g, known := v.findGenerator()
	if !known || len(v.Starts()) == 0 { // lint has a file, and no site
		return
	}
	for _, f := range findings {
		// These settings write tags, so a header comes from somewhere else.
		fromTag := strings.Contains(f.Evidence, "<meta")
		switch id := f.Check.ID; {
		case f.subject == addressSubject:
			f.setting = g.address
		case fromTag && (id == "start-page-noindex" || id == "remove-at-launch"):
			f.setting = g.siteNoindex
		case fromTag && (id == "noindex-in-sitemap" || id == "canonical-to-noindex" || id == "hreflang-to-noindex"):
			f.setting = g.pageNoindex
		case f.Edit.Offered() && f.Edit.File == v.files[0].File:
			f.setting = g.robotsFile
		}
	}
}
