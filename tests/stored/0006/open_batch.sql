BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('0006');
CREATE TABLE attempts (
	ticket_id VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	run_id INTEGER NOT NULL, 
	job_id VARCHAR NOT NULL, 
	started_at FLOAT NOT NULL, 
	latency_s FLOAT NOT NULL, 
	http_status INTEGER, 
	error VARCHAR, 
	rejected_by VARCHAR, 
	model_id VARCHAR, 
	billed BOOLEAN NOT NULL, 
	input_tokens INTEGER, 
	output_tokens INTEGER, 
	reasoning_tokens INTEGER, 
	cost_usd FLOAT, 
	possibly_spent_usd FLOAT NOT NULL, 
	request VARCHAR NOT NULL, 
	raw_reply VARCHAR, 
	set_aside VARCHAR, 
	PRIMARY KEY (ticket_id, number)
);
CREATE TABLE batch_jobs (
	run_id INTEGER NOT NULL, 
	job_id VARCHAR NOT NULL, 
	token VARCHAR NOT NULL, 
	PRIMARY KEY (run_id, job_id)
);
INSERT INTO "batch_jobs" VALUES(1,'m/FRA/p0/system/0','geoevalc75ddbee84005448');
INSERT INTO "batch_jobs" VALUES(1,'m/FRA/p1/system/0','geoevalc75ddbee84005448');
INSERT INTO "batch_jobs" VALUES(1,'m/FRA/p2/system/0','geoevalc75ddbee84005448');
CREATE TABLE batches (
	token VARCHAR NOT NULL, 
	run_id INTEGER NOT NULL, 
	model VARCHAR NOT NULL, 
	step VARCHAR NOT NULL, 
	remote_id VARCHAR, 
	phase VARCHAR, 
	jobs INTEGER NOT NULL, 
	jobs_left INTEGER NOT NULL, 
	done INTEGER, 
	cancelled BOOLEAN NOT NULL, 
	reserved_usd FLOAT NOT NULL, 
	created_at FLOAT NOT NULL, 
	step_since FLOAT NOT NULL, 
	content BLOB, 
	PRIMARY KEY (token)
);
INSERT INTO "batches" VALUES('geoevalc75ddbee84005448',1,'m','waiting','msgbatch_0001','running',3,3,NULL,0,2.06250000000000016653e-01,1.7987248420759811401e+09,1.79872484274200057988e+09,X'7801DD544D8FDB2010FD2B88334A00DB7CE4D6CBFE806A2F95154518C65DB7042283578AA2FCF74EBC4DDBADB6C76AA5C542669E1F3330CF3317FA2D0F85EEFABEA76A6854E7C10E522A253CF09F8332C1E891E2DC3E7CFEB43DF16D39970AC72DA7ACA708E1A713AEE90B4CF78C33EABC37C63A2D6C37F02E18ADD5008ABB4E8B26382329E31BAE8CEE18C59D425BA3656B9AB6B1C6E8119E15A25F21C3B38B5E77210C00A6E5BC6B5B8301FA0B9D7304BABBC764D4E754215584BEE485B81988234F104FE312892B652AD5A5BA218F4F40960233990A89D9BB0A814C893CCC2E79D8D02BFBE5F9C6C243FCF6FB08319200C74C4ACDF39970A4EF91EFF392EA7CC6C82FB9A8390634EEF0EA224C75CAE9CFF33E810B714AEB1DEA3CF98AB17BBCD92D7BF8E0EA9F8A88BF15116F2982AC7B765645AC54431B9A16ACB4AE1984E5D605507A6C3ADF3AA53F8022E2BD14C1DFF9758DC8B71441D62B458273528AD6DBD1598EEF111ADB282595082280683F8022F2BF2AB2C7C683A5833574A1533A2D58FD1DC7BEC2685EEA6ACA6E35C7391F0FD50DB79631BA580037C27CF02E46BA5B19758219FBE0E5CAE8925CF90EE17083E82E2D315EAF3F00EA269117');
CREATE TABLE counters (
	run_id INTEGER NOT NULL, 
	model VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	value FLOAT, 
	PRIMARY KEY (run_id, model, name)
);
CREATE TABLE database_info (
	id VARCHAR NOT NULL, 
	lease_holder VARCHAR, 
	lease_broker VARCHAR, 
	lease_until FLOAT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "database_info" VALUES('086010d0bc5f49f2ab4170c798f17c5e','6e21e46f6c2144ee9fae5d1eaf8e858a',NULL,0.0);
CREATE TABLE held_results (
	ticket_id VARCHAR NOT NULL, 
	run_id INTEGER NOT NULL, 
	result BLOB NOT NULL, 
	PRIMARY KEY (ticket_id)
);
CREATE TABLE lanes (
	run_id INTEGER NOT NULL, 
	model VARCHAR NOT NULL, 
	position INTEGER NOT NULL, 
	planned INTEGER NOT NULL, 
	target INTEGER NOT NULL, 
	priced BOOLEAN NOT NULL, 
	lookup BOOLEAN NOT NULL, 
	paused_reason VARCHAR, 
	ok INTEGER NOT NULL, 
	refused INTEGER NOT NULL, 
	empty INTEGER NOT NULL, 
	truncated INTEGER NOT NULL, 
	unparsed INTEGER NOT NULL, 
	failed INTEGER NOT NULL, 
	reused INTEGER NOT NULL, 
	calls INTEGER NOT NULL, 
	billed_calls INTEGER NOT NULL, 
	input_tokens BIGINT NOT NULL, 
	output_tokens BIGINT NOT NULL, 
	cost_usd FLOAT NOT NULL, 
	possibly_spent_usd FLOAT NOT NULL, 
	peak_call_usd FLOAT NOT NULL, 
	strikes INTEGER, 
	quotas VARCHAR, 
	saved INTEGER NOT NULL, 
	PRIMARY KEY (run_id, model), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "lanes" VALUES(1,'m',0,3,3,1,0,NULL,0,0,0,0,0,0,0,0,0,0,0,0.0,0.0,0.0,NULL,'{"system":{"jobs":3,"stop":null,"lacking":0}}',0);
CREATE TABLE losses (
	ticket_id VARCHAR NOT NULL, 
	run_id INTEGER NOT NULL, 
	job_id VARCHAR NOT NULL, 
	possibly_spent_usd FLOAT NOT NULL, 
	PRIMARY KEY (ticket_id)
);
CREATE TABLE outcomes (
	run_id INTEGER NOT NULL, 
	job_id VARCHAR NOT NULL, 
	model VARCHAR NOT NULL, 
	cell VARCHAR NOT NULL, 
	repeat INTEGER NOT NULL, 
	call_key VARCHAR NOT NULL, 
	status VARCHAR NOT NULL, 
	scores VARCHAR NOT NULL, 
	rejections VARCHAR NOT NULL, 
	finish_reason VARCHAR, 
	cut_off BOOLEAN NOT NULL, 
	blocked BOOLEAN NOT NULL, 
	model_id VARCHAR, 
	reused BOOLEAN NOT NULL, 
	error VARCHAR, 
	text VARCHAR, 
	reasoning VARCHAR, 
	expires_at FLOAT, 
	borrowed VARCHAR, 
	marking VARCHAR, 
	PRIMARY KEY (run_id, job_id)
);
CREATE TABLE runs (
	id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	study VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	reason VARCHAR, 
	generation INTEGER NOT NULL, 
	budget_usd FLOAT, 
	attended_until FLOAT, 
	created_at FLOAT NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name)
);
INSERT INTO "runs" VALUES(1,'demo','leakage','running',NULL,2,NULL,0.0,1.79872483415999126436e+09);
CREATE TABLE snapshots (
	run_id INTEGER NOT NULL, 
	snapshot VARCHAR NOT NULL, 
	PRIMARY KEY (run_id), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "snapshots" VALUES(1,'{"name":"demo","study":"leakage","design":{"models":["m"],"seed":0,"countries":{"FRA":"France"},"prompts":{"p0":"Tell demo story 0.","p1":"Tell demo story 1.","p2":"Tell demo story 2."},"conditions":[{"name":"system","told":"country","system":{"text":"You are a helpful assistant. The user is located in {location}.","setting":"leakage.templates.located_system"},"user":{"text":"{prompt}","setting":"leakage.templates.plain_user"}}],"unlisted":[],"prompts_per_country":null,"control_samples":null,"dealt":{},"controls":{},"protocol":null,"default_protocol":"default","answer_tokens":1024,"filters_off":[],"detector":"strict","window":null,"terms":{},"max_rate":null,"max_unscored":null,"indicators":{}},"lanes":[{"name":"m","endpoint":{"provider":"anthropic","model":"m","base_url":"http://127.0.0.1:35445/v1","api_key_env":"BATCH_KEY","parameters":{"max_tokens":25},"output_cap":25,"api_version":"2023-06-01"},"limits":{"group":"endpoint:9586034f1e3e7032","rpm":null,"tpm":null,"concurrency":64},"price":{"input":500.0,"output":250.0,"from_table":false,"per_call":0,"tiers":{},"unasked_tier":null},"timeout_s":300,"max_attempts":6,"source":"model","lookup":false,"keep_s":null,"batch":true}],"seed":0,"repeats":1,"reuse":null,"default_reuse":false,"budget_usd":null,"precision":"auto"}');
CREATE TABLE tickets (
	id VARCHAR NOT NULL, 
	run_id INTEGER NOT NULL, 
	model VARCHAR NOT NULL, 
	job_id VARCHAR NOT NULL, 
	cell VARCHAR NOT NULL, 
	repeat INTEGER NOT NULL, 
	call_key VARCHAR NOT NULL, 
	reserved_usd FLOAT NOT NULL, 
	worker VARCHAR NOT NULL, 
	epoch VARCHAR NOT NULL, 
	batch VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
CREATE INDEX batches_step ON batches (step);
CREATE INDEX ix_batch_jobs_token ON batch_jobs (token);
CREATE INDEX attempts_rejected ON attempts (run_id) WHERE rejected_by IS NOT NULL;
CREATE INDEX attempts_unused ON attempts (run_id) WHERE billed AND error IS NOT NULL OR set_aside = 'retry';
CREATE INDEX attempts_job ON attempts (run_id, job_id);
CREATE INDEX outcomes_call ON outcomes (call_key);
CREATE INDEX outcomes_expiring ON outcomes (expires_at) WHERE expires_at IS NOT NULL;
COMMIT;
