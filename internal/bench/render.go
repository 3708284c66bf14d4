package main

import (
	"fmt"
	"strings"
)

// render crawls a manual without scripts and one with them, beside each peer that runs a browser.
func (b *bench) render() {
	header("Site", "Program", "Wall", "Time ÷ botaudit's")
	for _, site := range realSites[1:] {
		origin, stop := b.nginx(site.root)
		programs := []program{b.audit("botaudit", origin, "--render")}
		for _, peer := range b.renderPeers {
			name, command, _ := strings.Cut(peer, "=")
			programs = append(programs, program{name: name, args: append(strings.Fields(command), origin+"/")})
		}
		times := b.inTurn(programs...)
		for i, p := range programs {
			fmt.Printf("| %s | %s | %.2f s | %.1f |\n", site.name, p.name, times[i].wall.Seconds(), times[i].over(times[0]))
		}
		stop()
	}
}
