// Dist builds the release archives, for make dist. Run it in the project's root.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

// extras go into every archive, beside the programs.
var extras = []string{"README.md", "CHANGELOG.md", "LICENSE", "docs", "configs", "deploy/systemd", "deploy/launchd", "deploy/helm", "deploy/nginx"}

func main() {
	log.SetFlags(0)
	version := flag.String("version", describe(), "the release's name")
	out := flag.String("o", "dist", "the folder for the archives")
	targets := flag.String("targets", allTargets, "the systems to build for, with commas")
	flag.Parse()
	if err := os.MkdirAll(*out, 0o755); err != nil {
		log.Fatal(err)
	}
	var sums []byte
	for target := range strings.SplitSeq(*targets, ",") {
		name, archive, err := release(target, *version)
		if err == nil {
			err = os.WriteFile(filepath.Join(*out, name), archive, 0o644)
		}
		if err != nil {
			log.Fatalf("%s: %v", target, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(*out, name))
	}
	if err := os.WriteFile(filepath.Join(*out, "SHA256SUMS"), sums, 0o644); err != nil {
		log.Fatal(err)
	}
}

func describe() string {
	text, err := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output()
	if err != nil {
		return "dev"
	}
	return strings.TrimSpace(string(text))
}

// release returns one system's archive, which unpacks to a folder of its own name.
func release(target, version string) (name string, archive []byte, err error) {
	system, arch, ok := strings.Cut(target, "/")
	if !ok {
		return "", nil, errors.New("want a target such as linux/amd64")
	}
	stage, err := os.MkdirTemp("", "brethren-dist-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	name = fmt.Sprintf("brethren-%s-%s-%s", version, system, arch)
	folder := filepath.Join(stage, name)
	for _, extra := range extras {
		if err := copyTree(extra, folder); err != nil {
			return "", nil, err
		}
	}
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.release="+version,
		"-o", folder+string(filepath.Separator), "./cmd/brethren", "./cmd/brethren-lab")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, fmt.Errorf("building: %w", err)
	}
	if system == "windows" {
		archive, err = zipUp(os.DirFS(stage))
		return name + ".zip", archive, err
	}
	archive, err = tarUp(os.DirFS(stage))
	return name + ".tar.gz", archive, err
}

// copyTree copies a file or a folder, but for Go sources.
func copyTree(from, into string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) == ".go" {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(filepath.Join(into, path)), 0o755); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(into, path), data, 0o644)
	})
}
