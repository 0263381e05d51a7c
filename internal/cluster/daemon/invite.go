package daemon

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"brethren/internal/cluster/gossip"
	"brethren/internal/cluster/secret"
)

func (d *coordinatorDaemon) joinAddress() string {
	return d.plan.public(d.plan.gossip).brief(gossip.DefaultPort)
}

// invite prints the lines to run elsewhere. They spell out only a secret that
// the coordinator made, and not where systemd would keep them in its journal:
// whoever supplies a secret knows it, and a container's output is its log.
func (d *coordinatorDaemon) invite() {
	reveal := d.plan.keepsSecret && !isJournal(d.Out)
	command := func(s secret.Secret, arguments, what string) string {
		if d.plan.secure != nil {
			arguments += " --tls-ca CA_FILE"
		}
		switch {
		case !s.IsSet():
			return "brethren " + arguments
		case !reveal || s != d.Secret:
			return "brethren " + arguments + " --secret-file " + what + "_FILE"
		case runtime.GOOS == "windows":
			return fmt.Sprintf(`$env:BRETHREN_SECRET="%s"; brethren %s`, s.Reveal(), arguments)
		}
		return fmt.Sprintf("BRETHREN_SECRET=%s brethren %s", s.Reveal(), arguments)
	}
	join, login, token := "worker --join "+d.joinAddress(), "login "+d.plan.public(d.plan.http).brief(httpPort), "SECRET"
	if d.plan.secure != nil {
		login = "login https://" + d.plan.public(d.plan.http).String()
	}
	if d.NATSCreds != "" {
		join += " --nats-creds CREDS_FILE"
	}
	if d.Insecure && !d.Secret.IsSet() {
		join += " --insecure"
	}
	if d.APIToken.IsSet() {
		token = "TOKEN"
	}
	where := "On each machine that should think"
	if d.plan.ip.IsLoopback() {
		where = "To add a worker on this machine (--lan lets others join)"
	}
	fmt.Fprintf(d.Out, "\n%s:\n\n    %s\n\nOn the desktop with the chess GUI, once:\n\n    %s\n\n",
		where, command(d.Secret, join, "SECRET"), command(cmp.Or(d.APIToken, d.Secret), login, token))
	d.printNotes(reveal)
}

// isJournal needs more than systemd's variable, which a desktop's terminals inherit.
func isJournal(out io.Writer) bool {
	file, ok := out.(*os.File)
	if !ok || os.Getenv("JOURNAL_STREAM") == "" {
		return false
	}
	info, err := file.Stat()
	return err != nil || info.Mode()&os.ModeSocket != 0
}

func (d *coordinatorDaemon) printNotes(revealed bool) {
	if d.plan.keepsSecret {
		fmt.Fprintf(d.Out, "The secret is kept in %s.\n", filepath.Join(d.State, secretFile))
	}
	if !revealed && d.Secret.IsSet() {
		fmt.Fprintln(d.Out, "SECRET_FILE is a file that holds the secret. BRETHREN_SECRET can give it instead.")
	}
	if revealed && runtime.GOOS == "windows" {
		fmt.Fprintln(d.Out, "On Linux and macOS, start each line with BRETHREN_SECRET=... and no semicolon.")
	} else if revealed {
		fmt.Fprintln(d.Out, `In PowerShell, start each line with $env:BRETHREN_SECRET="..."; instead.`)
	}
	if len(d.plan.others) > 0 {
		fmt.Fprintf(d.Out, "This machine also has %v: if the others reach it there, start it with --advertise and that address.\n", d.plan.others)
	}
}
