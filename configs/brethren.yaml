# Brethren's settings. Copy this file to brethren/brethren.yaml in your config
# folder (~/.config, ~/Library/Application Support or %AppData%), or name it with
# --config, and remove the # before what you want.
#
# A setting comes from its flag, else BRETHREN_<FLAG>, else this file. Keys are
# the names of flags. One at the top holds for every command that has the flag;
# one in a command's section holds for that command, and wins. A misspelt key is
# an error. Sizes are megabytes unless they have a unit; times need a unit.

# --- Any command ---
#log-level: info            # debug, info, warn or error
#log-format: text           # or json
#secret-file: /etc/brethren/secret
#secret: "..."              # the secret itself; `brethren login` writes it

# --- Clients of a running cluster: uci, analyse, status, searches, bench ---
#connect: chess-box:7940    # `brethren login` writes it
#tls-ca: /etc/brethren/ca.pem

# --- Whatever searches on this machine ---
#syzygy: /srv/syzygy        # several folders are separated as in PATH
#eval-file: /srv/other.nnue
#engine: /usr/games/stockfish   # another UCI engine; with connect, the name of one of the workers' engines
#engine-option: ["Move Overhead=0"]

# The defaults of the UCI options.
uci:
  #workers: 1
  #threads: 1
  #hash: 64
  #shard: 16

analyse:
  #workers: 1
  #threads: 8               # for each worker; by default they share the cores
  #hash: 256
  #shard: 64
  #time: 10s                # the first limit reached ends a search
  #depth: 30
  #nodes: 1000000000
  #mate: 5
  #infinite: false
  #multipv: 1
  #chess960: false
  #variant: chess           # a name, or a definition file
  #contempt: 0              # centipawns, from White's side
  #swindle: "off"           # safe, bold or model
  #mistakes: plausible      # or any
  #priority: auto           # background, interactive or game
  #save-every: 5m
  #json: false

coordinator:
  #lan: false               # listen on the network, behind a secret
  #http: 127.0.0.1:7940
  #public-url: https://chess.example.org   # behind a reverse proxy
  #gossip: 127.0.0.1:7946
  #nats-listen: 127.0.0.1:4222
  #nats: nats://broker:4222 # an external broker instead
  #nats-creds: /etc/brethren/nats.creds
  #nats-cert: /etc/brethren/client.pem
  #nats-key: /etc/brethren/client.key
  #nats-server-name: broker.example.org
  #state: /var/lib/brethren
  #advertise: chess-box
  #evaluator: ""            # prefer workers with this one, as status names it
  #api-token-file: /etc/brethren/token
  #api-token: "..."
  #tls-cert: /etc/brethren/cert.pem
  #tls-key: /etc/brethren/key.pem
  #insecure: false

worker:
  #join: [chess-box, "10.0.0.7:7946"]
  #name: attic
  #threads: 8               # by default, all cores
  #hash: 4GB                # by default, a share of the memory
  #shard: 1GB
  #dedicated: false         # give the tables 80% of the memory
  #gossip: 10.0.0.8:7946
  #advertise: 10.0.0.8
  #http: 127.0.0.1:7941     # probes and metrics; off by default
  #nice: false
  #engine: /usr/games/stockfish
  #engine-option: ["Skill Level=20"]
  #max-nps: 100000          # these two emulate slow machines and links
  #link-delay: 1ms

# serve takes the keys of both coordinator and worker, except join.
serve:
  #threads: 8
