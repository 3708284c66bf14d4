package render

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
)

// offlineFlags leave a request that escapes interception nowhere to go: it
// must use a proxy, and no name or address resolves, the proxy's included.
var offlineFlags = []string{
	"host-resolver-rules=MAP * ~NOTFOUND",
	"proxy-server=http://offline.invalid",
	"proxy-bypass-list=<-loopback>",
	"disable-quic",
	// WebRTC has UDP sockets of its own. Chrome and its headless shell spell the flag differently.
	"webrtc-ip-handling-policy=disable_non_proxied_udp",
	"force-webrtc-ip-handling-policy=disable_non_proxied_udp",
}

var unattendedFlags = []string{
	"headless",
	"no-first-run",
	"no-default-browser-check",
	"block-new-web-contents",
	"deny-permission-prompts",
	"disable-background-networking",
	"disable-background-timer-throttling",
	"disable-backgrounding-occluded-windows",
	"disable-breakpad",
	"disable-component-extensions-with-background-pages",
	"disable-component-update",
	"disable-default-apps",
	"disable-dev-shm-usage",
	"disable-extensions",
	"disable-gpu",
	"disable-gpu-shader-disk-cache", // clearing a page's storage would search it
	"disable-hang-monitor",
	"disable-renderer-backgrounding",
	"disable-sync",
	"mute-audio",
	"password-store=basic",
	"use-mock-keychain",
	// All frames of a page then share its process, its interception and its clock.
	"disable-site-isolation-trials",
	"hide-scrollbars", // a scrollbar that appears has the page laid out twice
	"enable-features=NetworkServiceInProcess2",
	// A page arrives while scripts are off, and its <noscript> must be parsed as if they were on.
	"blink-settings=parserScriptingFlagPolicy=1",
}

// canSkipFrames reports whether a browser can open a tab that draws no frames. Only the headless shell can.
func canSkipFrames(path string) bool {
	return strings.Contains(filepath.Base(path), "headless") && runtime.GOOS != "darwin"
}

var disabledFeatures = []string{
	// These would move a frame to a process of its own.
	"IsolateSandboxedIframes", "OriginAgentClusterDefaultEnable",
	// These would change the URL that is being audited.
	"HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "HttpsFirstModeIncognito",
	// These use multicast, which no proxy stops.
	"MediaRouter", "WebRtcHideLocalIpsWithMdns",
	// These spend time on every new tab or page.
	"RenderDocument", "Translate", "OptimizationHints", "BackForwardCache", "Prerender2", "SpareRendererForSitePerProcess",
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI", "WebUIReloadButton", "PreloadTopChromeWebUI",
}

func launchOptions(path string, asRoot bool) []chromedp.ExecAllocatorOption {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path),
		chromedp.Flag("no-sandbox", asRoot), // Chrome refuses to sandbox itself as root
		chromedp.Flag("disable-features", strings.Join(disabledFeatures, ",")),
	}
	for _, flag := range slices.Concat(offlineFlags, unattendedFlags) {
		if name, value, hasValue := strings.Cut(flag, "="); hasValue {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	return options
}
