package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"botaudit/internal/config"
	"botaudit/internal/weburl"
)

// crawlOnlyFlags steer where a crawl goes, which an inspection leaves to its list.
var crawlOnlyFlags = []string{"sitemap", "allow-host", "follow-nofollow", "max-depth"}

func inspectCommand(c *console) *cobra.Command {
	flags := slices.Concat(config.ScopeFlags, config.LimitFlags, config.AccessFlags, config.StagingFlags, config.GateFlags, config.ListFlags, config.ReportFlags)
	flags = slices.DeleteFunc(flags, func(name string) bool { return slices.Contains(crawlOnlyFlags, name) })
	return c.addFlags(&cobra.Command{
		Use:   "inspect [FOLDER|NAME] [URL...]",
		Short: "Fetch just some URLs, and say what to do about each",
		Long: `Fetch the given URLs as one or more bots, follow their redirects, and give a row for each, in order.
Nothing that they link to is fetched. The run is stored, but is never compared with another.

--urls takes a list, or a Search Console export as it was downloaded; each row then says whether
Google's reason is still true. --redirects takes a map of old URLs and where each must land.

Paths are on the site that --base-url, --map-host or the --config file names, or else on the origin
that most of the URLs are on. Credentials go to that origin only.
FOLDER is a built site, with --base-url. NAME is that of a [[site]] in the --config file.`,
		Example: `  botaudit inspect https://example.com/old-page https://example.com/cart
  botaudit inspect --urls search-console.zip --probe-blocked -o answers.xlsx
  botaudit inspect --redirects map.xlsx --map-host https://example.com=https://staging.example.com`,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := c.inspectSettings(cmd, args)
			if err != nil {
				return err
			}
			return c.crawl(cmd.Context(), s)
		},
	}, flags, []string{"name", "db", "resume", configFlag})
}

// inspectSettings returns the loaded settings for an inspection. The first argument may be a folder or a site of the config.
func (c *console) inspectSettings(cmd *cobra.Command, urls []string) (config.Settings, error) {
	file, err := configFile(cmd)
	if err != nil {
		return config.Settings{}, err
	}
	first, folder := argument(urls, 0), ""
	configured, _, _ := file.For("")
	named := slices.IndexFunc(file.Sites, func(s config.Settings) bool { return first != "" && s.Name == first })
	if named >= 0 {
		configured, urls = file.Sites[named], urls[1:]
	} else if isFolder(first) && cmd.Flags().Changed("base-url") {
		folder, urls = first, urls[1:]
	}
	if err := checkAreURLs(urls); err != nil {
		return config.Settings{}, err
	}
	// The config's outputs hold the crawl's reports, which an inspection must not replace.
	configured = configured.Without(slices.Concat(crawlOnlyFlags, []string{"output", "view", "logs"})...)
	// URLs on the command line replace the config's lists.
	if len(urls) > 0 || cmd.Flags().Changed("urls") || cmd.Flags().Changed("redirects") {
		configured = configured.Without("urls", "redirects")
	}
	s, err := c.layered(cmd, configured)
	if err != nil {
		return s, err
	}
	s, err = c.load(s)
	if err != nil {
		return s, err
	}
	if folder != "" {
		s.URL = folder
	} else if cmd.Flags().Changed("base-url") && !configured.Has("base-url") && s.URL != "" {
		return s, fmt.Errorf("the config names the site already, as %s; leave out --base-url", s.Site())
	}
	return s.ForInspection(urls)
}

// isFolder reports whether an argument is a built folder. An absolute path must hold an index.html, since /media may be meant as a URL.
func isFolder(path string) bool {
	if strings.HasPrefix(path, "/") {
		_, err := os.Stat(path + "/index.html")
		return err == nil
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// checkAreURLs keeps a file or a mistyped name from being taken for a host, and sent the credentials.
func checkAreURLs(args []string) error {
	for _, typed := range args {
		if strings.HasPrefix(typed, "/") {
			continue
		}
		if _, err := weburl.ParseTyped(typed); err != nil {
			return err
		}
		switch info, err := os.Stat(typed); {
		case err == nil && !info.IsDir():
			return fmt.Errorf("%s is a file; give it with --urls or --redirects", typed)
		case strings.HasPrefix(typed, ".") || err == nil && !strings.Contains(typed, "."):
			return fmt.Errorf("%s is a path; to inspect a built folder, name it first and add --base-url https://example.com", typed)
		case !strings.ContainsAny(typed, ".:"):
			return fmt.Errorf("%q is neither a URL nor a site of the --config file; write it as https://example.com/page or /page", typed)
		}
	}
	return nil
}
