-- Format 3. Times are UTC. Growing tables have no keys or indexes: with one, DuckDB rewrites the
-- table's last row group at every commit. Each ends in a row's seal: its batch, its place in that
-- batch, its salt and its hash. docs/ledger.md describes each table.

CREATE TABLE ledger_info (format INTEGER, clone_id VARCHAR, created_at TIMESTAMP);

CREATE TABLE batches (
    batch BIGINT, clone_id VARCHAR, number BIGINT, kind VARCHAR, ts TIMESTAMP, time_ns BIGINT, git_sha VARCHAR,
    row_count BIGINT, previous VARCHAR, receipt VARCHAR);

CREATE TABLE session_records (
    id VARCHAR, session_hash VARCHAR, source VARCHAR, native_id VARCHAR, parent_native_id VARCHAR,
    actor_type VARCHAR, agent_id VARCHAR, user_email VARCHAR, branch VARCHAR,
    started_at TIMESTAMP, captured_at TIMESTAMP,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE title_records (
    session_id VARCHAR, rank INTEGER, title VARCHAR,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE turn_records (
    id VARCHAR, session_id VARCHAR, turn_index INTEGER, role VARCHAR, content VARCHAR, ts TIMESTAMP,
    branch VARCHAR, record_key UUID, parent_key UUID, revision INTEGER,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE call_records (
    id VARCHAR, session_id VARCHAR, call_order INTEGER, turn_index INTEGER, ts TIMESTAMP, tool VARCHAR,
    path VARCHAR, cmd_prefix VARCHAR, is_edit BOOLEAN, line_hashes BIGINT[], branch VARCHAR,
    call_ref BIGINT, record_key UUID,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE result_records (
    session_id VARCHAR, call_ref BIGINT, ts TIMESTAMP, outcome VARCHAR, error VARCHAR,
    line_hashes BIGINT[], record_key UUID,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE session_commits (
    session_id VARCHAR, call_ref BIGINT, turn_index INTEGER, ts TIMESTAMP, printed_hash VARCHAR,
    subject VARCHAR,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE usage_records (
    session_id VARCHAR, ts TIMESTAMP, model VARCHAR, input_tokens BIGINT, output_tokens BIGINT,
    cache_read_tokens BIGINT, cache_write_tokens BIGINT, record_key UUID,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE rewinds (
    session_id VARCHAR, first_turn INTEGER, last_turn INTEGER, record_key UUID,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE repeats (
    session_id VARCHAR, record_key UUID,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE checkpoints (
    id VARCHAR, git_sha VARCHAR, git_branch VARCHAR, user_email VARCHAR, ts TIMESTAMP,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE checkpoint_sessions (
    checkpoint_id VARCHAR, session_id VARCHAR, first_turn INTEGER, last_turn INTEGER,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE files_touched (
    checkpoint_id VARCHAR, file_path VARCHAR, change_type VARCHAR, renamed_from VARCHAR, renamed_to VARCHAR,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE erasures (
    row_batch BIGINT, row_seq INTEGER, remains VARCHAR, record_key UUID,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE diagnostic_records (
    session_id VARCHAR, call_ref BIGINT, line_number INTEGER, error VARCHAR, record_key UUID,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE note_calls (
    session_id VARCHAR, record_key UUID, ts TIMESTAMP, writer VARCHAR, dropped INTEGER,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE note_sources (
    session_id VARCHAR, call_key UUID, source_key UUID, revision INTEGER, turn_length BIGINT,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE note_records (
    session_id VARCHAR, record_key UUID, call_key UUID, kind VARCHAR, content VARCHAR, weight INTEGER,
    git_sha VARCHAR, replaces BIGINT[],
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE note_citations (
    session_id VARCHAR, note_key UUID, line_number INTEGER, turn_key UUID, content VARCHAR,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE note_lines (
    session_id VARCHAR, note_key UUID, line_number INTEGER, path VARCHAR, first_line INTEGER,
    last_line INTEGER, line_hashes BIGINT[],
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE note_corrections (
    session_id VARCHAR, record_key UUID, note_key UUID, ts TIMESTAMP, content VARCHAR,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

CREATE TABLE checkpoint_state (
    file_path VARCHAR, byte_size BIGINT, file_hash VARCHAR, cursor VARCHAR, family VARCHAR,
    damaged_records INTEGER, oversized_lines INTEGER, batch BIGINT);
