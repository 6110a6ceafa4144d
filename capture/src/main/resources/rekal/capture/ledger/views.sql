-- Each shows the latest of what the tables of schema.sql hold. After a change here, SchemaTest names the new hash.

CREATE VIEW sessions AS
SELECT s.id, s.session_hash, s.source, s.native_id, p.id AS parent_session_id, s.actor_type, s.agent_id,
       s.user_email, s.branch, s.started_at, s.captured_at, t.title, b.clone_id AS shared_by, s.batch
FROM session_records s
LEFT JOIN batches b ON b.batch = s.batch AND b.kind = 'sync'
LEFT JOIN (SELECT source, native_id, min(id) AS id FROM session_records GROUP BY ALL) p
       ON p.source = s.source AND p.native_id = s.parent_native_id
LEFT JOIN (SELECT session_id, arg_max(title, (rank::BIGINT << 48) + batch) AS title FROM title_records GROUP BY ALL) t
       ON t.session_id = s.id;

-- A turn that came without its words has the revision -1.
CREATE VIEW turns AS
SELECT t.id, t.session_id, t.turn_index, t.role, t.content, t.ts, t.branch,
       w.turn_index IS NOT NULL AS abandoned, t.record_key, t.batch
FROM turn_records t
ANTI JOIN (SELECT id, revision FROM turn_records
           WHERE revision > 0 OR id IN (SELECT id FROM turn_records WHERE revision < 0)) newer
       ON newer.id = t.id AND newer.revision > t.revision
LEFT JOIN (SELECT DISTINCT * FROM (
    SELECT session_id, unnest(range(first_turn, last_turn + 1))::INTEGER AS turn_index FROM rewinds
    EXCEPT ALL SELECT session_id, unnest(range(last_turn, first_turn))::INTEGER FROM rewinds)) w
       ON w.session_id = t.session_id AND w.turn_index = t.turn_index;

-- A call can be reported twice. Then the worse outcome counts: "refused", "error", "ok".
CREATE VIEW call_outcomes AS
SELECT session_id, call_ref,
       coalesce(max(nullif(outcome, 'ok')), 'ok') AS outcome, max(error) AS error
FROM result_records GROUP BY ALL;

CREATE VIEW tool_calls AS
SELECT c.id, c.session_id, c.call_order, c.turn_index, c.ts, c.tool, c.path, c.cmd_prefix,
       o.outcome, o.error, c.is_edit, c.branch, c.record_key, c.batch
FROM call_records c LEFT JOIN call_outcomes o USING (session_id, call_ref);

CREATE VIEW diagnostics AS
SELECT c.id AS tool_call_id, c.session_id, c.turn_index, c.ts, c.cmd_prefix, d.line_number, d.error
FROM diagnostic_records d
JOIN call_records c ON c.session_id = d.session_id AND c.call_ref = d.call_ref AND c.cmd_prefix IS NOT NULL
WHERE d.error IS NOT NULL;

CREATE VIEW written_lines AS
SELECT c.id AS tool_call_id, c.session_id, c.path, o.outcome,
       unnest(coalesce(r.line_hashes, c.line_hashes)) AS line_hash
FROM call_records c
LEFT JOIN call_outcomes o USING (session_id, call_ref)
LEFT JOIN (SELECT session_id, call_ref, max(line_hashes) AS line_hashes FROM result_records
           WHERE line_hashes IS NOT NULL GROUP BY ALL) r USING (session_id, call_ref)
WHERE c.is_edit;

-- A response that was found to be a copy after it was stored has a mark in repeats. StoredCopies.markOf makes its key.
CREATE VIEW token_usage AS
SELECT * FROM usage_records u
ANTI JOIN (SELECT left(record_key::VARCHAR, 19)
                  || translate(right(record_key::VARCHAR, 17), '0123456789abcdef', 'fedcba9876543210') AS doubled FROM repeats) m
       ON m.doubled = u.record_key::VARCHAR
QUALIFY row_number() OVER (PARTITION BY session_id, record_key ORDER BY output_tokens DESC, batch DESC) = 1;

CREATE VIEW turns_ft AS SELECT id, session_id, turn_index, role, content, ts FROM turns;

CREATE VIEW tool_calls_index AS SELECT id, session_id, call_order, tool, path, cmd_prefix FROM tool_calls;

CREATE VIEW files_index AS
SELECT DISTINCT checkpoint_id, session_id, file_path, change_type
FROM files_touched JOIN checkpoint_sessions USING (checkpoint_id);

CREATE VIEW file_cooccurrence AS
WITH edited AS (SELECT DISTINCT session_id, path FROM tool_calls
                WHERE is_edit AND path IS NOT NULL AND coalesce(outcome, 'ok') = 'ok')
SELECT a.path AS file_a, b.path AS file_b, count(*) AS count
FROM edited a JOIN edited b ON a.session_id = b.session_id AND a.path < b.path GROUP BY ALL;

CREATE VIEW session_facets AS
SELECT s.id AS session_id, s.source, s.title, s.user_email, s.branch AS git_branch, s.actor_type, s.agent_id,
       s.started_at, s.captured_at, coalesce(t.turns, 0) AS turn_count, coalesce(c.calls, 0) AS tool_call_count,
       coalesce(c.files, 0) AS file_count, k.checkpoint_id, k.git_sha
FROM sessions s
LEFT JOIN (SELECT session_id, max(turn_index) + 1 AS turns FROM turn_records GROUP BY ALL) t ON t.session_id = s.id
LEFT JOIN (SELECT session_id, count(*) AS calls, count(DISTINCT path) FILTER (is_edit) AS files
           FROM call_records GROUP BY ALL) c ON c.session_id = s.id
LEFT JOIN (SELECT session_id, max(id) AS checkpoint_id, arg_max(git_sha, id) AS git_sha
           FROM checkpoint_sessions JOIN checkpoints ON id = checkpoint_id GROUP BY ALL) k ON k.session_id = s.id;

-- A note may carry anything that its writer read: turns, and the notes of earlier calls, which have no revision. It is
-- void once any of that is rewound. What is forgotten erases the call itself.
CREATE VIEW void_note_calls AS
WITH RECURSIVE void(call_key) AS (
    SELECT record_key FROM note_calls WHERE writer = '[FORGOTTEN]'
    UNION SELECT call_key FROM note_sources WHERE source_key IN (
        SELECT record_key FROM turns WHERE abandoned AND session_id IN (SELECT session_id FROM rewinds))
    UNION SELECT s.call_key FROM note_sources s JOIN void ON s.source_key = void.call_key AND s.revision IS NULL)
SELECT call_key FROM void;

-- A correction with no text drops its note. Two clones may have had the same turn noted; then the call that came first counts.
CREATE VIEW notes AS
WITH calls AS (FROM note_calls ANTI JOIN void_note_calls ON call_key = record_key)
SELECT left(replace(n.record_key::VARCHAR, '-', ''), 10) AS id, n.session_id, n.kind,
       coalesce(k.content, n.content) AS text, n.weight, n.git_sha, c.writer, c.ts, k.content IS NOT NULL AS reworded,
       n.record_key, n.call_key, n.replaces, n.batch, n.seq
FROM note_records n
JOIN calls c ON c.record_key = n.call_key AND c.session_id = n.session_id
LEFT JOIN (SELECT note_key, arg_max(coalesce(content, ''), ts) AS content FROM note_corrections GROUP BY ALL) k
       ON k.note_key = n.record_key
LEFT JOIN (SELECT DISTINCT session_id, note_key, call_key FROM note_citations
           JOIN (SELECT s.session_id, source_key AS turn_key, arg_min(call_key, (s.batch << 32) + s.seq) AS call_key
                 FROM note_sources s SEMI JOIN calls ON record_key = call_key GROUP BY ALL) USING (session_id, turn_key)) f
       ON f.session_id = n.session_id AND f.note_key = n.record_key AND f.call_key = n.call_key
WHERE coalesce(k.content, n.content) <> '' AND (f.note_key IS NOT NULL OR k.note_key IS NOT NULL);
