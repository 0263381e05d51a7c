package deploy

import (
	"debug/elf"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"brethren/internal/testkit/rig"
	"brethren/internal/testkit/testenv"
)

// image is a built container image, unpacked into a folder.
type image struct {
	root   string
	config struct {
		User            string
		Entrypoint, Env []string
		Labels          map[string]string
	}
}

// buildImage runs make image with a store of its own, in which podman has no base image.
func buildImage(t *testing.T, variables ...string) (im image) {
	// The path is short because podman refuses a long --runroot.
	dir := testenv.Must(os.MkdirTemp("", "image"))
	t.Cleanup(func() { os.RemoveAll(dir) })
	podman := []string{testenv.Program(t, "podman"), "--storage-driver", "vfs", "--cgroup-manager", "cgroupfs", "--events-backend", "none",
		"--root", dir + "/store", "--runroot", dir + "/run", "--tmpdir", dir + "/tmp"}
	// Without -trimpath, the build can use the tests' cache.
	output(t, exec.Command(testenv.Program(t, "make"), append([]string{"-C", testenv.Root(), "image", "IMAGE=test", "IMAGE_GOFLAGS=",
		"IMAGE_DIR=" + dir + "/context", "BUILDER=" + strings.Join(podman, " ")}, variables...)...))
	inspected := output(t, exec.Command(podman[0], append(podman[1:], "image", "inspect", "--format", "{{json .Config}}", "test")...))
	check(t, json.Unmarshal([]byte(inspected), &im.config))

	output(t, exec.Command(podman[0], append(podman[1:], "save", "--format", "docker-dir", "-o", dir+"/saved", "test")...))
	var manifest struct{ Layers []struct{ Digest string } }
	check(t, json.Unmarshal(testenv.Must(os.ReadFile(dir+"/saved/manifest.json")), &manifest))
	im.root = dir + "/root"
	check(t, errors.Join(os.Mkdir(im.root, 0o755), os.Chmod(im.root, 0o755)))
	for _, layer := range manifest.Layers {
		output(t, exec.Command("tar", "--numeric-owner", "-xpf", filepath.Join(dir, "saved", strings.TrimPrefix(layer.Digest, "sha256:")), "-C", im.root))
	}
	// A container runtime provides this.
	check(t, os.Mkdir(im.root+"/dev", 0o755))
	output(t, exec.Command("cp", "-a", "/dev/null", im.root+"/dev/"))
	return im
}

// run starts the entry point as the image's user, with the image as its root, on the host or a new one.
func (im image) run(t *testing.T, lan *rig.Cluster, host *rig.Host, args ...string) *rig.Process {
	var user syscall.Credential
	if _, err := fmt.Sscanf(im.config.User, "%d:%d", &user.Uid, &user.Gid); err != nil || user.Uid == 0 {
		t.Fatalf("the image's user is %q", im.config.User)
	}
	command := exec.Command(im.config.Entrypoint[0], slices.Concat(im.config.Entrypoint[1:], args)...)
	command.Dir, command.Env = "/", append(slices.Clone(im.config.Env), "BRETHREN_SECRET="+lan.Secret)
	command.SysProcAttr = &syscall.SysProcAttr{Chroot: im.root, Credential: &user}
	p, err := lan.Start(host, args[0], command)
	check(t, err)
	return p
}

func TestTheImageFormsACluster(t *testing.T) {
	stockfish := testenv.Program(t, "stockfish")
	lan := newLAN(t)
	im := buildImage(t, "VERSION=v9", "ENGINE="+stockfish)
	if version := im.run(t, lan, nil, "version"); version.Wait() != 0 || !version.Stdout.Has("brethren v9 ") ||
		im.config.Labels["org.opencontainers.image.version"] != "v9" {
		t.Errorf("it printed %q, and has the labels %v", version.Stdout.String(), im.config.Labels)
	}
	program := testenv.Must(elf.Open(filepath.Join(im.root, im.config.Entrypoint[0])))
	defer program.Close()
	if program.Section(".interp") != nil {
		t.Error("the program is not static")
	}

	write(t, filepath.Join(im.root, "one.epd"), "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq -\n")
	check(t, os.Chmod(filepath.Join(im.root, "one.epd"), 0o644))
	im.run(t, lan, lan.CoordinatorHost, "coordinator", "--lan")
	im.run(t, lan, nil, "worker", "--join", lan.Gossip.String(), "--threads", "1", "--hash", "16", "--shard", "4", "--engine", stockfish)
	until(t, "the worker", func() bool { status := lan.Status(); ready, _ := status.Ready(); return ready == 1 })
	client := im.run(t, lan, nil, "analyse", "/one.epd", "--json", "--depth", "6", "--connect", lan.HTTP.String())
	until(t, "the search", client.Ended)
	if !client.Stdout.Has("f3h4", "Stockfish") {
		t.Errorf("the search printed %s", client.Stdout.String())
	}
	if kept, _ := os.ReadDir(filepath.Join(im.root, "var/lib/brethren")); len(kept) == 0 {
		t.Error("the coordinator wrote nothing to the image's state folder")
	}
}
