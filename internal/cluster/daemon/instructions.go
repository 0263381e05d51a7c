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
	return d.listening.public(d.listening.gossip).brief(gossip.DefaultPort)
}

func (d *coordinatorDaemon) pageURL() string {
	if public := d.listening.publicURL; public != nil {
		return public.String() + "/"
	}
	scheme := "http"
	if d.listening.tls != nil {
		scheme = "https"
	}
	return fmt.Sprintf("%s://%s/", scheme, d.listening.public(d.listening.http))
}

// printJoinCommands prints the page's address and the commands to run on other machines. They show the secret only if the
// coordinator generated it, and never in systemd's journal. A secret that the user supplied is not
// printed, because a container's output ends up in its log.
func (d *coordinatorDaemon) printJoinCommands() {
	reveal := d.listening.secretIsStored && !isJournal(d.Out)
	command := func(s secret.Secret, arguments, what string) string {
		if d.listening.tls != nil {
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
	join, login, token := "worker --join "+d.joinAddress(), "login "+d.listening.public(d.listening.http).brief(httpPort), "SECRET"
	if d.listening.tls != nil {
		login = "login https://" + d.listening.public(d.listening.http).String()
	}
	if public := d.listening.publicURL; public != nil {
		address := *public
		if address.Scheme == "http" && address.Port() == "" {
			address.Host += ":80" // a client would take the coordinator's own port
		}
		login = "login " + address.String()
	}
	if d.NATSCreds != "" {
		join += " --nats-creds CREDS_FILE"
	}
	if d.NATSCert != "" {
		join += " --nats-cert CERT_FILE --nats-key KEY_FILE"
	}
	if d.Insecure && !d.Secret.IsSet() {
		join += " --insecure"
	}
	if d.APIToken.IsSet() {
		token = "TOKEN"
	}
	where := "On each machine that should search"
	if d.listening.ip.IsLoopback() {
		where = "To add a worker on this machine (--lan lets others join)"
	}
	fmt.Fprintf(d.Out, "\nThe analysis page is at %s\n", d.pageURL())
	fmt.Fprintf(d.Out, "\n%s:\n\n    %s\n\nOn the desktop with the chess GUI, once:\n\n    %s\n\n",
		where, command(d.Secret, join, "SECRET"), command(cmp.Or(d.APIToken, d.Secret), login, token))
	d.printNotes(reveal)
}

// isJournal reports whether out is systemd's journal. JOURNAL_STREAM alone does not prove it, because
// desktop terminals inherit that variable.
func isJournal(out io.Writer) bool {
	file, ok := out.(*os.File)
	if !ok || os.Getenv("JOURNAL_STREAM") == "" {
		return false
	}
	info, err := file.Stat()
	return err != nil || info.Mode()&os.ModeSocket != 0
}

func (d *coordinatorDaemon) printNotes(revealed bool) {
	if d.listening.secretIsStored {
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
	if len(d.listening.otherIPs) > 0 {
		fmt.Fprintf(d.Out, "This machine also has %v: if the others reach it there, start it with --advertise and that address.\n", d.listening.otherIPs)
	}
}
