openapi: 3.1.0
info:
  title: Brethren
  version: "1"
  description: A coordinator's HTTP API. api.md explains the life of a search, the guards and the limits.
  license: {name: MIT, identifier: MIT}
servers:
  - url: http://127.0.0.1:7940
security:
  - {}
  - secret: []

paths:
  /:
    get:
      summary: The analysis page
      security: []
      responses:
        "200": {description: The page., content: {text/html: {}}}
  /healthz:
    get:
      summary: Whether the process is healthy
      security: []
      responses:
        "200": {description: It is.}
        "503": {description: It needs a restart.}
  /readyz:
    get:
      summary: Whether it is connected to the broker
      security: []
      responses:
        "200": {description: It is.}
        "503": {description: It is not. The body has the cause.}
  /metrics:
    get:
      summary: Prometheus metrics
      security: []
      responses:
        "200": {description: The series., content: {text/plain: {}}}

  /api/v1/status:
    get:
      operationId: status
      summary: The workers, and the searches that have not ended
      responses:
        "200":
          description: The cluster at this moment.
          content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/searches:
    get:
      operationId: listSearches
      summary: The searches, running and kept, oldest first
      responses:
        "200":
          description: The list.
          content: {application/json: {schema: {$ref: "#/components/schemas/List"}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: startSearch
      summary: Start a search
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Request"}
            example: {moves: [e4, c5], depth: 4, multipv: 2}
      responses:
        "200": {$ref: "#/components/responses/Started"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/searches/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: latest
      summary: A search's latest report
      responses:
        "200": {$ref: "#/components/responses/Report"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: stop
      summary: Stop a search, keep its result and answer with it
      responses:
        "200": {$ref: "#/components/responses/Report"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/searches/{id}/events:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: events
      summary: A search's reports, from its first iteration to its result
      responses:
        "200":
          description: Server-sent events. The data of each is a Report.
          content: {text/event-stream: {}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/searches/{id}/ponderhit:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: ponderHit
      summary: Put a pondering search on the clock
      responses:
        "200":
          description: Its clock runs.
          content: {application/json: {schema: {$ref: "#/components/schemas/Started"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/searches/{id}/resume:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: resume
      summary: Go on with a stopped search or file, detached and under the same ID
      requestBody:
        description: New limits, whose time and nodes count from now. With none, the search keeps its own.
        content: {application/json: {schema: {$ref: "#/components/schemas/Limits"}}}
      responses:
        "200":
          description: It runs, or waits its turn.
          content: {application/json: {schema: {$ref: "#/components/schemas/Started"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/searches/{id}/record:
    parameters: [{$ref: "#/components/parameters/id"}]
    delete:
      operationId: deleteSearch
      summary: Forget a search that has ended, with its files
      responses:
        "200": {description: It is gone.}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/results:
    get:
      operationId: listResults
      summary: The kept results, newest first
      parameters:
        - {name: fen, in: query, schema: {type: string}, description: "Only those of this board, with any clock, history and options."}
        - {name: id, in: query, schema: {type: integer}, description: Only this one.}
        - {name: before, in: query, schema: {type: integer}, description: "Only those with lower IDs, for the next page."}
        - {name: limit, in: query, schema: {type: integer, default: 100, maximum: 1000}}
      responses:
        "200":
          description: The list. To go on with one, start its request with infinite set.
          content: {application/json: {schema: {$ref: "#/components/schemas/Results"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/results/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    delete:
      operationId: deleteResult
      summary: Remove a kept result
      responses:
        "200": {description: It is gone.}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/results/{id}/pgn:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get:
      operationId: resultPGN
      summary: A kept result of chess as a game, with its other lines as variations
      responses:
        "200": {description: The game., content: {application/x-chess-pgn: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/searches/{id}/tree:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: tree
      summary: The split tree, and who searches what
      responses:
        "200":
          description: It has no nodes unless the search is running.
          content: {application/json: {schema: {$ref: "#/components/schemas/Tree"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/searches/{id}/output:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: output
      summary: What the analysis of a file has written so far
      responses:
        "200": {description: "PGN, EPD or lines of JSON.", content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/files:
    post:
      operationId: startFile
      summary: Start the detached analysis of a PGN or EPD file
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
                request: {$ref: "#/components/schemas/Request"}
      responses:
        "200": {$ref: "#/components/responses/Started"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/trees:
    get:
      operationId: listTrees
      summary: The opening trees, by name
      responses:
        "200":
          description: The list.
          content: {application/json: {schema: {$ref: "#/components/schemas/TreeList"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/trees/{name}:
    parameters: [{$ref: "#/components/parameters/treeName"}]
    get:
      operationId: treeSummary
      summary: A tree, with the progress of its latest growth. It renews that growth's lease.
      responses:
        "200": {$ref: "#/components/responses/TreeSummary"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteTree
      summary: Delete a tree. One that is growing gives 409.
      responses:
        "200":
          description: It is gone.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/trees/{name}/grow:
    parameters: [{$ref: "#/components/parameters/treeName"}]
    post:
      operationId: growTree
      summary: Start to grow a tree, and create it if the name is new. One that is growing gives 409.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/GrowRequest"}
            example: {moves: [e4, c5], depth: 8, positions: 100}
      responses:
        "200": {$ref: "#/components/responses/TreeSummary"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/trees/{name}/stop:
    parameters: [{$ref: "#/components/parameters/treeName"}]
    post:
      operationId: stopTree
      summary: End a tree's growth, if it has one
      responses:
        "200": {$ref: "#/components/responses/TreeSummary"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/trees/{name}/position:
    parameters: [{$ref: "#/components/parameters/treeName"}, {$ref: "#/components/parameters/treeMoves"}]
    get:
      operationId: showTree
      summary: A tree's moves at one position, best first
      responses:
        "200":
          description: It has no moves if the tree lacks the position.
          content: {application/json: {schema: {$ref: "#/components/schemas/TreePosition"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/trees/{name}/export:
    parameters:
      - {$ref: "#/components/parameters/treeName"}
      - {$ref: "#/components/parameters/treeMoves"}
      - {name: format, in: query, schema: {type: string, enum: [pgn, epd, bin], default: pgn}, description: bin is a Polyglot book.}
    get:
      operationId: exportTree
      summary: The part of a tree at or below a position, as a file
      responses:
        "200": {description: The file., content: {text/plain: {}, application/octet-stream: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/positions:
    post:
      operationId: replay
      summary: A game's positions, and the legal moves in the last
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Game"}
            example: {pgn: "1. e4 e5 2. Nf3"}
      responses:
        "200":
          description: The game, checked by the rules.
          content: {application/json: {schema: {$ref: "#/components/schemas/Replay"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/games:
    post:
      operationId: readGames
      summary: The games of a PGN text, and one of them as a tree of positions
      description: A game of large shogi names its variant in the Variant tag, and has its moves in coordinates.
      parameters:
        - {name: game, in: query, description: The game to give in full., schema: {type: integer, minimum: 1, default: 1}}
        - {name: encoding, in: query, description: "The text's WHATWG encoding, if it is not UTF-8.", schema: {type: string}}
      requestBody:
        required: true
        content: {application/x-chess-pgn: {example: "1. e4 e5 (1... c5) 2. Nf3 *"}}
      responses:
        "200":
          description: The games. A fault in the chosen one is among its warnings.
          content: {application/json: {schema: {$ref: "#/components/schemas/Games"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/variants:
    get:
      operationId: listVariants
      summary: The built-in games
      responses:
        "200":
          description: Chess comes first.
          content: {application/json: {schema: {$ref: "#/components/schemas/Variants"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/table:
    get:
      operationId: dumpTable
      summary: The shared table's entries
      responses:
        "200":
          description: Batches, each after its length as a big-endian 32-bit number.
          content: {application/octet-stream: {}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: loadTable
      summary: Put one batch, without its length, into the shared table
      requestBody:
        required: true
        content: {application/octet-stream: {}}
      responses:
        "200":
          description: It was taken.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/demand:
    post:
      operationId: announceDemand
      summary: Announce work that is not submitted yet, for the metrics. It counts for 6 s unless it is repeated.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Demand"}}}
      responses:
        "200": {description: It is counted.}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/trials:
    post:
      operationId: runTrial
      summary: Run one trial of the scaling benchmark, which clears the tables
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Trial"}}}
      responses:
        "200":
          description: It answers when the trial ends.
          content: {application/json: {schema: {$ref: "#/components/schemas/Measurement"}}}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    secret: {type: http, scheme: bearer, description: "The cluster's secret, or its API token if it has one."}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    treeName: {name: name, in: path, required: true, schema: {type: string}, description: "Up to 64 letters, digits, dots, dashes and underscores."}
    treeMoves: {name: moves, in: query, schema: {type: string}, description: "Played from the tree's root, with spaces between them."}
  responses:
    TreeSummary:
      description: The tree and its latest growth.
      content: {application/json: {schema: {$ref: "#/components/schemas/TreeSummary"}}}
    Error:
      description: The cause.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Report:
      description: What the search knows.
      content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}
    Started:
      description: The search's ID or, for a client that accepts them, its events.
      headers:
        Location: {description: The search's path., schema: {type: string}}
      content:
        application/json: {schema: {$ref: "#/components/schemas/Started"}}
        text/event-stream: {}

  schemas:
    Error:
      type: object
      properties:
        error: {type: string}
    Started:
      type: object
      properties:
        id: {type: string}

    Request:
      type: object
      additionalProperties: false
      description: The first limit reached ends the search. With none it takes 10 s, or 1 s a position in a file.
      properties:
        id:
          type: string
          pattern: "^[a-z0-9][a-z0-9-]{0,63}$"
          description: Makes the request safe to repeat. The same request joins the search of this name, and any other gets 409.
        fen: {type: string, description: The start position if absent.}
        moves: {type: array, items: {type: string}, description: "Played first, in SAN or coordinates."}
        chess960: {type: boolean}
        variant: {type: string, description: A built-in game's name.}
        variant_definition: {type: string, description: The text of a variant file.}
        time_ms: {type: integer, description: "0 is no limit beside another one, and means at once by itself."}
        depth: {type: integer, minimum: 0}
        nodes: {type: integer, minimum: 0, description: Over the whole cluster.}
        mate: {type: integer, minimum: 0, description: In moves.}
        clock: {$ref: "#/components/schemas/Clock"}
        infinite: {type: boolean}
        ponder: {type: boolean, description: The limits wait for the ponder hit.}
        multipv: {type: integer, minimum: 0}
        searchmoves: {type: array, items: {type: string}}
        exclude: {type: array, items: {type: string}}
        contempt: {type: integer, minimum: -1000, maximum: 1000, description: "Centipawns, for White."}
        playing: {type: boolean, description: The contempt is the side to move's.}
        swindle: {type: string, enum: ["off", safe, bold, model]}
        mistakes: {type: string, enum: [plausible, any]}
        syzygy_ignore_50_move_rule: {type: boolean}
        syzygy_probe_depth: {type: integer, minimum: 0}
        engine:
          type: string
          description: >-
            One of the engines that the workers were started with, by name, or `brethren` for the built-in search.
            It never names a program to run. By default it is the engine that has the most threads.
        tablebase_ranking:
          type: array
          description: What the client's own tablebases say of the root. Only these moves are searched, and the best tier is first.
          items:
            type: object
            additionalProperties: false
            required: [moves]
            properties:
              moves: {type: array, items: {type: string}}
              at_least: {$ref: "#/components/schemas/Score"}
              at_most: {$ref: "#/components/schemas/Score"}
        client: {type: string, description: "Who asks, for the list of searches and the log. By default the User-Agent."}
        fallback: {type: string, description: "For the log: why the client has searched without the cluster since its last request."}
        priority: {$ref: "#/components/schemas/Priority"}
        whole: {type: boolean, description: "Give the position to one worker, so that many run side by side."}
        detach: {type: boolean, description: Outlive the client and the coordinator's restart.}
        resume: {$ref: "#/components/schemas/Report", description: "An earlier report of this position, to go on from."}
        continue: {type: boolean, description: Count the time and nodes of resume as spent.}
        lease_ms: {type: integer, description: "Stop unless the search is asked about this often, even with a stream open."}
        trace: {type: boolean, description: Put a timeline of the jobs in the result.}
        file: {$ref: "#/components/schemas/File"}
    Limits:
      type: object
      properties:
        time_ms: {type: integer}
        depth: {type: integer}
        nodes: {type: integer}
        mate: {type: integer}
        infinite: {type: boolean}
        clock: {$ref: "#/components/schemas/Clock", description: Refused here.}
        ponder: {type: boolean, description: Refused here.}
    Results:
      type: object
      properties:
        results:
          type: array
          items:
            type: object
            properties:
              id: {type: integer}
              kept: {type: string, format: date-time}
              request: {$ref: "#/components/schemas/Request", description: The position and the options that change its scores.}
              report: {$ref: "#/components/schemas/Report"}
              white_to_move: {type: boolean}
              move_number: {type: integer}
    Priority:
      type: string
      enum: [background, interactive, game]
      description: By default game with a clock, background when detached or whole, and otherwise interactive.
    Clock:
      type: object
      properties:
        wtime_ms: {type: integer}
        btime_ms: {type: integer}
        winc_ms: {type: integer}
        binc_ms: {type: integer}
        movestogo: {type: integer}
        overhead_ms: {type: integer}
    File:
      type: object
      description: Only for /api/v1/files.
      properties:
        name: {type: string, description: A label. By default the uploaded file's name.}
        json: {type: boolean}
        last: {type: boolean}
        variations: {type: boolean, description: Analyse the variations too.}
        encoding: {type: string, description: "A WHATWG name. With it the output is UTF-8; without it, text keeps its bytes."}
        total_time_ms: {type: integer}

    Report:
      type: object
      description: Scores are for the side to move. Nodes and time count from the search's start.
      properties:
        type: {type: string, enum: [waiting, earlier, update, iteration, warning, result]}
        id: {type: string}
        fen: {type: string, description: "The position searched, after any moves."}
        bestmove: {type: [string, "null"]}
        depth: {type: integer}
        seldepth: {type: integer}
        time_ms: {type: integer}
        nodes: {type: integer}
        nps: {type: integer}
        ebf: {type: number, description: nodes(N) / nodes(N-1)}
        ebf2: {type: number, description: The square root of nodes(N) / nodes(N-2).}
        mean_branching: {type: number}
        lines: {type: array, items: {$ref: "#/components/schemas/Line"}, description: Best first.}
        workers: {type: array, items: {$ref: "#/components/schemas/WorkerShare"}}
        hash: {$ref: "#/components/schemas/HashTraffic"}
        tbhits: {type: integer}
        hashfull: {type: integer, description: In thousandths.}
        outcome: {type: string, enum: [checkmate, stalemate]}
        engine: {type: string, description: "Who searched: Brethren, or what another engine calls itself."}
        evaluator: {type: string, description: The network that Brethren's scores come from.}
        checkpoint: {type: string, description: "The search's state at this depth, for resume. Pass it back unchanged."}
        horizon: {type: integer, description: "In swindle mode, the plies within which the mistake may come."}
        currmove: {type: string}
        currmovenumber: {type: integer}
        place: {type: integer, description: "In the queue, from 1."}
        message: {type: string}
        file: {$ref: "#/components/schemas/Progress"}
        trace: {type: object, description: In the Trace Event format.}
        error: {type: string, description: "On a result, why the search failed."}
    Score:
      type: object
      description: Exactly one of the two.
      minProperties: 1
      maxProperties: 1
      properties:
        cp: {type: integer}
        mate: {type: integer, description: In moves; negative when being mated.}
    Line:
      type: object
      properties:
        move: {type: string}
        score: {$ref: "#/components/schemas/Score"}
        bound: {type: string, enum: [lower, upper], description: Absent for an exact score.}
        pv: {type: array, items: {type: string}}
        san: {type: array, items: {type: string}}
        e0: {$ref: "#/components/schemas/Score", description: "In swindle mode, with best play."}
        e1: {$ref: "#/components/schemas/Score", description: "In swindle mode, after one mistake."}
        trap: {$ref: "#/components/schemas/Trap"}
    Trap:
      type: object
      properties:
        pv: {type: array, items: {type: string}}
        san: {type: array, items: {type: string}}
        mistake: {type: integer, description: The index of the tempting reply. Its refutation follows.}
    WorkerShare:
      type: object
      properties:
        name: {type: string}
        threads: {type: integer}
        nodes: {type: integer}
        jobs: {type: integer}
        busy: {type: number, minimum: 0, maximum: 1}
    HashTraffic:
      type: object
      properties:
        stores: {type: integer}
        probes: {type: integer}
        hits: {type: integer}
    Progress:
      type: object
      description: A file's positions.
      properties:
        done: {type: integer}
        total: {type: integer}
        warning: {type: string, description: "Why the analysis is held up, such as a full disk."}

    Demand:
      type: object
      properties:
        id: {type: string, description: Names the task. A later demand replaces an earlier one.}
        searches: {type: integer, description: The searches that the client would submit if there were workers.}
        positions: {type: integer, description: The positions of a file or a tree that are still to be searched.}
    Status:
      type: object
      properties:
        problem: {type: string, description: "Why no worker is ready, if the cause is known: the broker is down, say."}
        version: {type: string}
        evaluator: {type: string}
        nps: {type: integer}
        workers: {type: array, items: {$ref: "#/components/schemas/Worker"}}
        searches: {type: array, items: {$ref: "#/components/schemas/Summary"}}
    Worker:
      type: object
      properties:
        name: {type: string}
        threads: {type: integer}
        state: {type: string}
        reason: {type: string, description: Why it gets no work.}
        nps: {type: integer}
        busy: {type: number}
        jobs: {type: integer}
        shards: {type: integer}
        entries: {type: integer, description: In its shards.}
        hashfull: {type: integer}
        version: {type: string}
        address: {type: string, description: Where it gossips.}
        hash_bytes: {type: integer, description: Of its own local table.}
        shard_bytes: {type: integer}
        tablebase_pieces: {type: integer, description: "In its largest tablebases, or 0."}
        engine: {type: string, description: That it was started with.}
    List:
      type: object
      properties:
        searches: {type: array, items: {$ref: "#/components/schemas/Summary"}}
    Summary:
      type: object
      properties:
        id: {type: string}
        state: {type: string, enum: [waiting, running, done, failed]}
        priority: {$ref: "#/components/schemas/Priority"}
        detached: {type: boolean}
        started: {type: string, format: date-time}
        client: {type: string, description: Its name and address.}
        clock: {$ref: "#/components/schemas/Clock", description: As it stood when the search was asked for.}
        ponder: {type: boolean, description: It still waits for its ponder hit.}
        engine: {type: string}
        restricted: {type: boolean, description: Its request has searchmoves or exclude.}
        conditional: {type: boolean, description: "Its scores rest on more than its FEN: on repetitions, contempt, a swindle or other rules."}
        fen: {type: string}
        variant: {type: string}
        white_to_move: {type: boolean}
        move_number: {type: integer}
        depth: {type: integer}
        time_ms: {type: integer}
        nodes: {type: integer}
        best: {$ref: "#/components/schemas/Line"}
        file_name: {type: string}
        file: {$ref: "#/components/schemas/Progress"}
    Tree:
      type: object
      properties:
        depth: {type: integer, description: Of the iteration.}
        nodes: {type: array, items: {$ref: "#/components/schemas/TreeNode"}}
    TreeNode:
      type: object
      description: A node whose moves are being shared out, or a job that is running.
      properties:
        san: {type: array, items: {type: string}, description: The path from the root.}
        depth: {type: integer}
        moves: {type: integer}
        solved: {type: integer}
        kind: {type: string, description: Of a job.}
        workers: {type: array, items: {type: string}, description: "A job's owner, then its helpers."}

    Game:
      type: object
      additionalProperties: false
      properties:
        fen: {type: string}
        pgn: {type: string, description: Instead of the FEN. The moves follow its main line.}
        moves: {type: array, items: {type: string}, maxItems: 2000, description: "In chess, -- or 0000 is a null move."}
        chess960: {type: boolean}
        variant: {type: string}
        variant_definition: {type: string}
    Replay:
      type: object
      properties:
        positions: {type: array, items: {$ref: "#/components/schemas/Step"}}
        legal: {type: array, items: {$ref: "#/components/schemas/Move"}}
        outcome: {type: string, enum: [checkmate, stalemate]}
        chess960: {type: boolean}
        warnings: {type: array, items: {type: string}, description: Faults in the PGN that were worked around.}
    Step:
      type: object
      description: A position, and the move that led to it.
      properties:
        fen: {type: string}
        white_to_move: {type: boolean}
        move_number: {type: integer}
        outcome: {$ref: "#/components/schemas/Ending"}
        move: {type: string}
        san: {type: string}
    Ending:
      type: string
      description: Why the game is over here. A draw that a player may claim counts, although there are legal moves.
      enum: [checkmate, stalemate, insufficient_material, fifty_moves, repetition]
    Games:
      type: object
      properties:
        games:
          type: array
          items:
            type: object
            properties: {white: {type: string}, black: {type: string}, event: {type: string}, date: {type: string}, result: {type: string}}
        game:
          type: object
          properties:
            variant: {type: string, description: Empty for chess.}
            chess960: {type: boolean}
            tags: {type: array, items: {type: object, properties: {name: {type: string}, value: {type: string}}}}
            result: {type: string}
            nodes:
              type: array
              description: The start first, and each move before its alternatives. Empty if the start cannot be read.
              items: {$ref: "#/components/schemas/GameNode"}
            warnings: {type: array, items: {type: string}, description: "From its first illegal move on, a line becomes a comment."}
    GameNode:
      type: object
      description: A Step with its place in the tree and its annotations. A null move is 0000, and -- in SAN.
      properties:
        parent: {type: integer, description: "An index into nodes, or -1 for the start."}
        fen: {type: string}
        white_to_move: {type: boolean}
        move_number: {type: integer}
        outcome: {$ref: "#/components/schemas/Ending"}
        move: {type: string}
        san: {type: string}
        nags: {type: array, items: {type: integer}, description: "With a suffix such as ?! as its number."}
        comments_before: {type: array, items: {type: string}}
        comments: {type: array, items: {type: string}}
    Move:
      type: object
      properties:
        move: {type: string}
        san: {type: string}
    Variants:
      type: object
      properties:
        variants: {type: array, items: {$ref: "#/components/schemas/Variant"}}
    Variant:
      type: object
      properties:
        name: {type: string}
        title: {type: string}
        pieces: {type: object, additionalProperties: {type: string}, description: "Names, by their codes in the FEN."}

    Trial:
      type: object
      additionalProperties: false
      properties:
        fen: {type: string}
        chess960: {type: boolean}
        variant: {type: string}
        variant_definition: {type: string}
        workers: {type: integer}
        worker_names: {type: array, items: {type: string}, description: "Chooses the workers. Without it, they are the first by name."}
        depth: {type: integer}
        time_ms: {type: integer, minimum: 0, description: Ends the search before its depth.}
        solutions: {type: array, items: {type: string}, description: Moves in coordinates. The search ends once one of them has stayed best for some plies.}
        multipv: {type: integer}
        engine: {type: string, description: "One of the workers' engines, by name. By default brethren."}
        keep_shards: {type: boolean, description: Clear only the local tables.}
        scheme: {type: string, enum: [root, ybwc, lazy]}
        no_push: {type: boolean}
        no_probe: {type: boolean}
        no_help: {type: boolean}
        no_marks: {type: boolean}
        no_history: {type: boolean}
    Measurement:
      type: object
      properties:
        threads: {type: integer}
        depth: {type: integer}
        move: {type: string}
        seconds: {type: number}
        nodes: {type: integer}
        most_nodes: {type: integer, description: Of any one worker.}
        engine: {type: string}
        busy: {type: number}
        behind: {type: number, description: The share by which paced workers missed their pace.}
        ebf: {type: number}
        mean_branching: {type: number}
        jobs: {type: integer}
        messages: {type: integer}
        bytes: {type: integer}
        most_bytes_in: {type: integer, description: Into any one worker.}
        stores: {type: integer}
        probes: {type: integer}
        hits: {type: integer}
        drops: {type: integer}
        round_trip_ms: {type: number}
        members_changed: {type: boolean}
        worker_names: {type: array, items: {type: string}}
        solved_seconds: {type: number, description: "The time from which a solution stayed best, or 0 if none did."}
        other_searches: {type: integer, description: "Those that were waiting when the trial began, or began during it."}
        searches_before: {type: integer, description: All that the coordinator had begun before this one.}

    GrowRequest:
      type: object
      additionalProperties: false
      description: A tree remembers the fields of TreeSettings, so a request needs only those that change.
      properties:
        fen: {type: string, description: A new tree's root. The start position if absent.}
        chess960: {type: boolean}
        variant: {type: string}
        variant_definition: {type: string}
        moves: {type: array, items: {type: string}, description: From the root. The tree grows only below there.}
        pgn: {type: string, description: "A repertoire, instead of the FEN. Its positions are searched first."}
        time_ms: {type: integer, minimum: 0}
        depth: {type: integer, minimum: 0}
        nodes: {type: integer, minimum: 0}
        side: {type: string, enum: [both, white, black]}
        engine: {type: string}
        mix_engines: {type: boolean, description: Let this engine add to a tree that has another's scores.}
        positions: {type: integer, minimum: 0, description: End after so many more positions.}
        total_time_ms: {type: integer, minimum: 0, description: End after so long.}
        lease_ms: {type: integer, minimum: 0, description: "Stop unless the tree's summary is asked for this often. Without it, the growth is detached."}
    TreeSettings:
      type: object
      description: The first limit reached ends each position's search. The default is 1 s.
      properties:
        time_ms: {type: integer}
        depth: {type: integer}
        nodes: {type: integer}
        side: {type: string, enum: [both, white, black], description: The player whose repertoire the tree is.}
        engine: {type: string, description: The name of one of the workers' engines.}
    TreeList:
      type: object
      properties:
        trees: {type: array, items: {$ref: "#/components/schemas/TreeSummary"}}
    TreeSummary:
      type: object
      properties:
        name: {type: string}
        fen: {type: string, description: Of the root.}
        chess960: {type: boolean}
        variant: {type: string}
        white_to_move: {type: boolean}
        move_number: {type: integer}
        positions: {type: integer, description: That have been searched.}
        best: {$ref: "#/components/schemas/TreeMove", description: At the root.}
        engines: {type: array, items: {type: string}, description: Every engine that has scores in the tree.}
        settings: {$ref: "#/components/schemas/TreeSettings"}
        growth: {$ref: "#/components/schemas/Growth"}
    Growth:
      type: object
      description: The running growth, or else the last.
      properties:
        state: {type: string, enum: [waiting, running, done, failed]}
        message: {type: string, description: "Why it waits, has ended or has failed."}
        started: {type: string, format: date-time}
        moves: {type: array, items: {type: string}, description: In SAN. It grows below there.}
        limit: {type: integer, description: Of positions.}
        total_time_ms: {type: integer}
        positions: {type: integer}
        searches: {type: integer, description: A position is searched again to find its next best move.}
        nodes: {type: integer}
        time_ms: {type: integer}
        before: {$ref: "#/components/schemas/BestMove", description: "After the moves, when the growth began."}
        best: {$ref: "#/components/schemas/BestMove", description: "After the moves, now."}
        changes: {type: array, items: {$ref: "#/components/schemas/BestMove"}, description: "The last ten changes of that move, oldest first."}
        warnings: {type: array, items: {type: string}}
    BestMove:
      type: object
      properties:
        move: {type: string}
        san: {type: string}
        score: {$ref: "#/components/schemas/Score"}
        positions: {type: integer, description: That the growth had searched by then.}
    TreePosition:
      type: object
      properties:
        fen: {type: string}
        white_to_move: {type: boolean}
        move_number: {type: integer}
        outcome: {type: string, enum: [checkmate, stalemate, insufficient_material, fifty_moves]}
        positions: {type: integer, description: "The searched positions at or below this one, each counted once."}
        at_least: {type: boolean, description: "In a large subtree the counts are lower bounds: a position counts only for the line that reached it first."}
        moves: {type: array, items: {$ref: "#/components/schemas/TreeMove"}, description: Best first.}
        engines: {type: array, items: {type: string}}
    TreeMove:
      type: object
      properties:
        move: {type: string}
        san: {type: string}
        score: {$ref: "#/components/schemas/Score", description: "Backed up from the leaves, for the side that moves. Absent until a repertoire's move is searched."}
        positions: {type: integer, description: 0 for a move that is not expanded yet.}
        pv: {type: array, items: {type: string}}
        pv_san: {type: array, items: {type: string}}
        repertoire: {type: boolean, description: The move is in the user's PGN.}
