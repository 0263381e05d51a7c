package deploy

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"go.yaml.in/yaml/v3"

	"brethren/internal/testkit/rig"
	"brethren/internal/testkit/testenv"
)

// object has the fields of Secrets, Services and Deployments that say how a pod runs.
type object struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		ClusterIP string `yaml:"clusterIP"`
		Template  struct{ Spec podSpec }
	}
}

type podSpec struct {
	Security struct {
		User uint32 `yaml:"runAsUser"`
	} `yaml:"securityContext"`
	Containers []container
	Volumes    []struct {
		Name   string
		Secret struct {
			Name string `yaml:"secretName"`
		}
	}
}

type container struct {
	Args []string
	Env  []struct {
		Name, Value string
		From        struct {
			Secret struct{ Name, Key string } `yaml:"secretKeyRef"`
			Field  struct {
				Path string `yaml:"fieldPath"`
			} `yaml:"fieldRef"`
		} `yaml:"valueFrom"`
	}
	Mounts []struct {
		Name string
		Path string `yaml:"mountPath"`
	} `yaml:"volumeMounts"`
	Ports []struct {
		Name   string
		Number int `yaml:"containerPort"`
	}
	Resources struct{ Limits struct{ CPU, Memory string } }
	Readiness struct {
		Get struct{ Path, Port, Scheme string } `yaml:"httpGet"`
	} `yaml:"readinessProbe"`
}

// kubelet runs a rendered chart's pods as the image would: each with a network of
// its own, as the chart's user, in a root that holds the program and the pod's
// volumes. Files there stand in for the cluster's DNS and the pod's control group.
type kubelet struct {
	*rig.Cluster
	t        *testing.T
	pods     map[string]podSpec           // by role
	secrets  map[string]map[string]string // by name, then key
	headless string
	roots    []string
	// systemRoots stands in for the public authorities.
	systemRoots string
}

func (k *kubelet) load(manifest string) {
	for decoder := yaml.NewDecoder(strings.NewReader(manifest)); ; {
		var o object
		err := decoder.Decode(&o)
		if errors.Is(err, io.EOF) {
			return
		}
		check(k.t, err)
		switch {
		case o.Kind == "Deployment":
			k.pods[o.Spec.Template.Spec.Containers[0].Args[0]] = o.Spec.Template.Spec
		case o.Spec.ClusterIP == "None":
			k.headless = o.Metadata.Name
		case o.Kind == "Secret":
			for key, value := range o.Data {
				decoded, err := base64.StdEncoding.DecodeString(value)
				check(k.t, err)
				o.Data[key] = string(decoded)
			}
			k.secrets[o.Metadata.Name] = o.Data
		}
	}
}

func (k *kubelet) start(role, name string) *rig.Process {
	host, err := k.Network.AddHost()
	check(k.t, err)
	pod, root := k.pods[role], filepath.Join(k.Dir, name)
	k.makeRoot(root, pod)
	command := exec.Command("/brethren", pod.Containers[0].Args...)
	command.Dir, command.Env = "/", []string{}
	command.SysProcAttr = &syscall.SysProcAttr{Chroot: root, Credential: &syscall.Credential{Uid: pod.Security.User, Gid: pod.Security.User}}
	fields := map[string]string{"metadata.name": name, "status.podIP": host.IP.String()}
	for _, v := range pod.Containers[0].Env {
		command.Env = append(command.Env, v.Name+"="+v.Value+fields[v.From.Field.Path]+k.secrets[v.From.Secret.Name][v.From.Secret.Key])
	}
	p, err := k.Start(host, name, command)
	check(k.t, err)
	return p
}

func (k *kubelet) makeRoot(root string, pod podSpec) {
	k.roots = append(k.roots, root)
	write(k.t, filepath.Join(root, "etc/resolv.conf"), "nameserver 127.0.0.1\n")
	write(k.t, filepath.Join(root, "etc/ssl/certs/ca-certificates.crt"), k.systemRoots)
	binary := testenv.Binary(k.t, "brethren")
	output(k.t, exec.Command("cp", binary, filepath.Join(root, "brethren")))
	libraries, _ := exec.Command("ldd", binary).Output() // unlike the image's, the tests' build may link the C library
	for _, library := range regexp.MustCompile(`/\S+`).FindAllString(string(libraries), -1) {
		output(k.t, exec.Command("cp", "-L", "--parents", library, root))
	}
	limits := pod.Containers[0].Resources.Limits
	write(k.t, filepath.Join(root, "proc/self/cgroup"), "0::/\n")
	write(k.t, filepath.Join(root, "proc/self/mountinfo"), "30 20 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n")
	if cores, err := strconv.Atoi(limits.CPU); err == nil {
		write(k.t, filepath.Join(root, "sys/fs/cgroup/cpu.max"), fmt.Sprint(cores*100000, " 100000\n"))
	}
	if megabytes, err := strconv.Atoi(strings.TrimSuffix(limits.Memory, "Mi")); err == nil {
		write(k.t, filepath.Join(root, "sys/fs/cgroup/memory.max"), fmt.Sprintln(megabytes<<20))
	}
	for _, mount := range pod.Containers[0].Mounts {
		dir := filepath.Join(root, mount.Path)
		check(k.t, errors.Join(os.MkdirAll(dir, 0o755), os.Chown(dir, int(pod.Security.User), -1)))
		for _, volume := range pod.Volumes {
			for key, value := range k.secrets[volume.Secret.Name] {
				if volume.Name == mount.Name {
					write(k.t, filepath.Join(dir, key), value)
				}
			}
		}
	}
	output(k.t, exec.Command("chmod", "-R", "a+rX", root)) // whatever the umask
}

// publish points the headless Service's name at a pod.
func (k *kubelet) publish(p *rig.Process) {
	for _, root := range k.roots {
		hosts := filepath.Join(root, "etc/hosts")
		write(k.t, hosts, fmt.Sprintln(p.Host.IP, k.headless))
		check(k.t, os.Chmod(hosts, 0o644))
	}
}

// url is where a pod's readiness probe goes, without its path.
func (k *kubelet) url(role string, p *rig.Process) string {
	c := k.pods[role].Containers[0]
	for _, port := range c.Ports {
		if port.Name == c.Readiness.Get.Port {
			return fmt.Sprintf("%s://%s:%d", strings.ToLower(c.Readiness.Get.Scheme), p.Host.IP, port.Number)
		}
	}
	return ""
}
