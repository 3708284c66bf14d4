package weburl

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var actionPaths = map[string]string{
	"general": `/logout /LOGOUT /log-out /logout.html /logout.do;jsessionid=1 /SSOLogout /auth/saml-logout /signoff /blog/logout /50%-off-%E5%88%A0%E9%99%A4?id=5 /?logout /%6Cogout
		/p/3/delete /delete/3 /blog/hello/delete /docs/3/delete /category/delete/5 /deletepost.php?id=5 /del.php?id=5 /newsdel.asp?id=5
		/deletewidget.php /delete-widget /deleteWidgetNow /widget_delete/5 /x/removeitem?id=1 /emptycart /refund /orders/7/cancel /cancelInvoice
		/delete-my-account /close-account /remove-item-from-cart /c/addToCart /add-to-cart/5 /products/add-to-cart /unsubscribe/abc /opt-out
		/files/delete/report.pdf /posts/hello/like /comments/approve/5 /vote.php?id=2 /clear-cache /notifications/mark-all-read
		/?action=delete /?do=del_item /?del=5 /?page=logout /index.php?route=account/logout /index.php?/user/logout /?a=1;action=delete
		/delwidget.php?id=5 /subscription/cancel-plan /users/5/make-admin /invite/accept/abc /exit.php /buy.php?id=3 /blog/delete?slug=a /add-to-quote/5
		/x.php?type=del&id=4 /password/delete/3 /deletePolicy?id=3 /delete/policy/5`,
	"accounts": `/settings/disable-2fa /disable-2fa /settings/security/disable-two-factor-auth /account/2fa/disable /settings/regenerate-api-key /settings/unlink-github
		/admin/flush-redis /account/revoke-all-sessions /admin/users/5/impersonate /account/cancel-auto-renewal`,
	"Chinese": `/删除?id=5 /%C9%BE%B3%FD?id=5 /删除文章/5 /退出登录 /%CD%CB%B3%F6 /清空购物车 /加入购物车?id=1 /订单/5/取消 /註銷 /?操作=删除
		/shanchu.asp?id=5 /index.php?s=/home/user/logout /admin/news/del/id/5.html`,
	"WordPress": `/wp-login.php?action=logout /wp-admin/post.php?post=1&action=trash /x?_wpnonce=1a /wp-admin/comment.php?action=approvecomment&c=1
		/?add-to-cart=1 /cart/?remove_item=ab /cart/?undo_item=ab /my-account/customer-logout/ /?wc-ajax=add_to_cart /?add_to_wishlist=4 /cart/?order_again=5`,
	"MediaWiki": `/wiki/Special:UserLogout /w/index.php?title=Special:UserLogout&returnto=A /w/index.php?title=特殊:用户退出 /wiki/特殊:用户退出
		/w/index.php?title=A&action=purge /w/index.php?title=A&action=watch /w/index.php?action=rollback /wiki/File:A.png?action=delete`,
	"phpBB and Discuz": `/ucp.php?mode=logout&sid=1 /ucp.php?mode=delete_cookies /index.php?hash=1a2b3c4d /viewforum.php?f=2&mark=topics /viewtopic.php?t=1&unwatch=topic
		/member.php?mod=logging&action=logout /plugin.php?id=sign&formhash=1a /home.php?mod=spacecp&ac=favorite&type=thread&id=1`,
	"Drupal": `/user/logout /?q=user/logout /node/5/delete /admin/reports/status/run-cron /flag/flag/x/1?token=0123456789abcdefghijklmnopqrstuvwxyzABCDEFG`,
	"Magento and Shopify": `/customer/account/logout/ /checkout/cart/add/product/5/ /checkout/cart/updatePost/ /wishlist/index/add/product/5 /x/y/form_key/ab/
		/catalog/product_compare/clear/ /sales/order/reorder/order_id/5/ /cart/add?id=1 /cart/add.js /cart/change?line=1&quantity=0 /cart/clear /cart/123:1 /discount/SALE10`,
	"Rails and Django": `/users/sign_out /posts/3?_method=delete /posts/3/destroy.js /x?authenticity_token=a /users/confirmation?confirmation_token=a
		/accounts/logout/?next=/ /admin/shop/order/3/delete/ /x?csrfmiddlewaretoken=a /issues/3/close`,
}

var pagePaths = map[string]string{
	"articles": `/blog/how-to-delete-a-post /how-to-log-out /refund-policy /refund/policy /docs/cancel-culture /cancel-culture /remove-red-wine-stains
		/2024/01/02/delete-account/ /help/delete-account /docs/delete /sql-delete.html /nio/FileLock.html /tag/trash /如何删除文章 /退款政策 /删除文章的方法
		/%C8%E7%BA%CE%C9%BE%B3%FD%CE%C4%D5%C2 /playa-del-carmen /del-mar /products/123/trash-bags /refund-policy?gclid=1 /remove-red-wine-stains?page=2`,
	"lookalikes": `/ /cartoons /model /model.php?id=5 /delivery /delta.php?id=5 /report/5 /exit /delivery.php?id=5 /deleted /removals /destroyer /catalogue /blogs /address /watch?v=1 /watch/5
		/archive/2020 /watchlist /news-archive /annonces?annonce=5 /discount/shoes`,
	"forms and lists": `/cart/ /checkout/ /checkout/cart/ /wishlist /购物车 /login /reset-password /accounts/password/reset/ /subscribe /node/add /p/3/edit
		/admin/shop/order/3/change/ /forum.php?mod=viewthread&tid=5 /viewtopic.php?t=1&sid=0123456789abcdef0123456789abcdef /pay?cancel_url=/`,
	"accounts": `/settings/ /settings/2fa /account/reset-password /account/change-email /account/orders /help/account/disable-two-factor-auth /blog/disable-2fa
		/how-to-disable-2fa /disable-windows-defender /rotate-pdf /docs/admin/enable-tls /admin/enable-tls.html`,
	"searches": `/?s=delete /search?q=logout /search/delete /?q=删除 /login?next=/logout`,
	"MediaWiki": `/wiki/Trash /wiki/Logout /wiki/Delete_key /wiki/Special:Log/delete /w/index.php?title=Trash&action=history /w/index.php?title=A&action=edit&undo=5
		/w/index.php?title=Delete&action=info /w/index.php?title=Special:RecentChanges&hidebots=1 /w/index.php?title=Special:Log&type=delete&page=Trash`,
	"files": `/js/delete-button.js /js/logout.js?id=5 /img/trash.png /icons/delete/16.png /cart.js /js/cart/add.js /a.css?hash=1a2b3c4d /refund.pdf`,
}

func TestLooksLikeAction(t *testing.T) {
	for want, groups := range map[bool]map[string]string{true: actionPaths, false: pagePaths} {
		for group, paths := range groups {
			for _, path := range strings.Fields(paths) {
				url, ok := Normalize("https://delete.example" + path)
				require.True(t, ok, path)
				assert.Equal(t, want, LooksLikeAction(url), "%s: %s", group, path)
			}
		}
	}
}

func FuzzLooksLikeAction(f *testing.F) {
	for _, path := range strings.Fields(actionPaths["Chinese"] + " " + pagePaths["articles"]) {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		url, ok := Normalize("https://shop.example/" + path)
		if !ok {
			t.Skip()
		}
		separator := "?"
		if strings.Contains(url, "?") {
			separator = "&"
		}
		assert.True(t, LooksLikeAction(url+separator+"action=delete"))
	})
}

func BenchmarkLooksLikeAction(b *testing.B) {
	urls := []string{"https://shop.example/products/green-tea-250g?variant=12", "https://shop.example/blog/2024/01/how-to-brew-tea/", "https://shop.example/about"}
	for i := 0; b.Loop(); i++ {
		LooksLikeAction(urls[i%len(urls)])
	}
}
