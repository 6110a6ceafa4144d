-- From format 2 to 3.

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

-- These only claim their names. The views of views.sql take their place.
CREATE VIEW void_note_calls AS SELECT 1;
CREATE VIEW notes AS SELECT 1;
