-- From format 1 to 2.

CREATE TABLE diagnostic_records (
    session_id VARCHAR, call_ref BIGINT, line_number INTEGER, error VARCHAR, record_key UUID,
    batch BIGINT, seq INTEGER, salt UUID, hash BLOB);

-- No file has this hash, so each transcript that still exists is read once more, for its failures.
UPDATE checkpoint_state SET file_hash = '';
