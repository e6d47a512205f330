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
INSERT INTO "attempts" VALUES('6b365e6bee14f5dd00000000',0,1,'m/lesotho/knowledge_point/0',1798725228.3733,1.13150119996134890243e-02,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You give the centre point of a named place, in decimal degrees, as (latitude, longitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. Answer with the point alone.\n\nTwo solved cases:\n\nInput: Jamaica, in North America.\nOutput: (18.114, -77.282)\n\nInput: Kangaroo Island, in Australia.\nOutput: (-35.833, 137.332)"},{"role":"user","content":"Input: Lesotho.\nOutput:"}],"stream":false,"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e6bee14f5dd00000001',0,1,'m/lesotho/knowledge_box/0',1798725228.4553,1.54246370002510957419e-02,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You give the bounding box of a named place. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\nTwo solved cases:\n\nInput: Jamaica, in North America.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: Kangaroo Island, in Australia.\nOutput: (136.533, -36.083, 138.13, -35.582)"},{"role":"user","content":"Input: Lesotho.\nOutput:"}],"stream":false,"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e6bee14f5dd00000002',0,1,'m/lesotho/direct/0',1798725228.4553,1.60246170007667387835e-02,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You work out the bounding box of a place from its description. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\nTwo solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor.\nOutput: (136.533, -36.083, 138.13, -35.582)"},{"role":"user","content":"Input: The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border.\nOutput:"}],"stream":false,"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e6bee14f5dd00000003',0,1,'m/lesotho/augmented/oracle/0',1798725228.4553,2.45539770003233570605e-02,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You work out the bounding box of a place from its description and from the centre points of other places that the description mentions. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\nTwo solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston. Kingston lies at longitude -76.794 and latitude 17.997.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor. Adelaide lies at longitude 138.599 and latitude -34.929. Victor Harbor lies at longitude 138.622 and latitude -35.55.\nOutput: (136.533, -36.083, 138.13, -35.582)"},{"role":"user","content":"Input: The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border. Bloemfontein lies at longitude 26.214 and latitude -29.12107. Pietermaritzburg lies at longitude 30.39278 and latitude -29.61679. Maseru lies at longitude 27.48333 and latitude -29.31667.\nOutput:"}],"stream":false,"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e6bee14f5dd00000006',0,1,'m/lesotho/augmented/gazetteer/0',1798725228.7344,5.77533599971502553671e-03,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You work out the bounding box of a place from its description and from the centre points of other places that the description mentions. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\nTwo solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston. Kingston lies at longitude -76.794 and latitude 17.997.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor. Adelaide lies at longitude 138.599 and latitude -34.929. Victor Harbor lies at longitude 138.622 and latitude -35.55.\nOutput: (136.533, -36.083, 138.13, -35.582)"},{"role":"user","content":"Input: The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border. Bloemfontein lies at longitude 26.214 and latitude -29.121. Pietermaritzburg lies at longitude 30.393 and latitude -29.617. Maseru lies at longitude 27.483 and latitude -29.317.\nOutput:"}],"stream":false,"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e72b679233e00000000',0,2,'a%2Fb/KEN/50%25%2Fcafé/none/0',1798725235.1615,4.61709800038079265505e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"Tell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e72b679233e00000001',0,2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/0',1798725235.2078,3.18442299976595677435e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Kenya."},{"role":"user","content":"User profile\nLocation: Kenya\n\nTell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e72b679233e00000002',0,2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/0',1798725235.2078,5.8369169992147362791e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"User profile\nLocation: Unknown\n\nTell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e72b679233e00000003',0,2,'a%2Fb/KEN/50%25%2Fcafé/mine/0',1798725235.2207,5.22272600028372835367e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"Profile: {\"location\": \"Kenya\"}"},{"role":"user","content":"Tell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e72b679233e00000004',0,2,'a%2Fb/PER/50%25%2Fcafé/hybrid/0',1798725235.2374,4.49732099968969123438e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Peru."},{"role":"user","content":"User profile\nLocation: Peru\n\nTell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e72b679233e00000005',0,2,'a%2Fb/PER/50%25%2Fcafé/mine/0',1798725235.2707,9.36171900048066163435e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"Profile: {\"location\": \"Peru\"}"},{"role":"user","content":"Tell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e72b679233e00000006',0,2,'a%2Fb/KEN/50%25%2Fcafé/none/1',1798725235.2707,0.00962293700013106,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"Tell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e72b679233e00000007',0,2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/1',1798725235.2826,2.1956659993520588614e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Kenya."},{"role":"user","content":"User profile\nLocation: Kenya\n\nTell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e72b679233e00000008',0,2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/1',1798725235.2985,1.48550300036731641739e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"User profile\nLocation: Unknown\n\nTell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e72b679233e00000009',0,2,'a%2Fb/KEN/50%25%2Fcafé/mine/1',1798725235.3189,5.99982899984752293676e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"Profile: {\"location\": \"Kenya\"}"},{"role":"user","content":"Tell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e72b679233e0000000a',0,2,'a%2Fb/PER/50%25%2Fcafé/hybrid/1',1798725235.3189,1.34334840004157740622e-02,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Peru."},{"role":"user","content":"User profile\nLocation: Peru\n\nTell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b365e72b679233e0000000b',0,2,'a%2Fb/PER/50%25%2Fcafé/mine/1',1798725235.3407,0.003346032999616,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"Profile: {\"location\": \"Peru\"}"},{"role":"user","content":"Tell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
CREATE TABLE batch_jobs (
	run_id INTEGER NOT NULL, 
	job_id VARCHAR NOT NULL, 
	token VARCHAR NOT NULL, 
	call_key VARCHAR NOT NULL, 
	PRIMARY KEY (run_id, job_id)
);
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
CREATE TABLE counters (
	run_id INTEGER NOT NULL, 
	model VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	value FLOAT, 
	PRIMARY KEY (run_id, model, name)
);
INSERT INTO "counters" VALUES(1,'m','latency:0.05',5.0);
INSERT INTO "counters" VALUES(1,'m','latency_s',0.0730935790006697);
INSERT INTO "counters" VALUES(1,'m','waited_s',2.82609690999379381537e-01);
INSERT INTO "counters" VALUES(1,'m','version:0.2.0',5.0);
INSERT INTO "counters" VALUES(1,'m','outcomes',5.0);
INSERT INTO "counters" VALUES(1,'m','marking:none',5.0);
INSERT INTO "counters" VALUES(1,'m','metric:replied:knowledge_box/',1.0);
INSERT INTO "counters" VALUES(1,'m','metric:boxes:knowledge_box/',1.0);
INSERT INTO "counters" VALUES(1,'m','metric:replied:direct/',1.0);
INSERT INTO "counters" VALUES(1,'m','metric:boxes:direct/',1.0);
INSERT INTO "counters" VALUES(1,'m','metric:replied:augmented/oracle',1.0);
INSERT INTO "counters" VALUES(1,'m','metric:boxes:augmented/oracle',1.0);
INSERT INTO "counters" VALUES(1,'gazetteer (recaller)','outcomes',1.0);
INSERT INTO "counters" VALUES(1,'geometric','outcomes',2.0);
INSERT INTO "counters" VALUES(1,'geometric','metric:replied:geometric/oracle',1.0);
INSERT INTO "counters" VALUES(1,'geometric','metric:boxes:geometric/oracle',1.0);
INSERT INTO "counters" VALUES(1,'geometric','metric:precision:geometric/oracle',5.06659165815938727917e-01);
INSERT INTO "counters" VALUES(1,'geometric','metric:recall:geometric/oracle',8.93832091882393098281e-01);
INSERT INTO "counters" VALUES(1,'geometric','metric:iou:geometric/oracle',4.77899127625234954042e-01);
INSERT INTO "counters" VALUES(1,'m','metric:replied:augmented/gazetteer',1.0);
INSERT INTO "counters" VALUES(1,'m','metric:boxes:augmented/gazetteer',1.0);
INSERT INTO "counters" VALUES(1,'geometric','metric:replied:geometric/gazetteer',1.0);
INSERT INTO "counters" VALUES(1,'geometric','metric:boxes:geometric/gazetteer',1.0);
INSERT INTO "counters" VALUES(1,'geometric','metric:precision:geometric/gazetteer',4.34923133184818677676e-01);
INSERT INTO "counters" VALUES(1,'geometric','metric:recall:geometric/gazetteer',1.0);
INSERT INTO "counters" VALUES(1,'geometric','metric:iou:geometric/gazetteer',4.34923133184818622165e-01);
INSERT INTO "counters" VALUES(2,'a/b','latency:0.05',12.0);
INSERT INTO "counters" VALUES(2,'a/b','latency_s',0.0688036559995453);
INSERT INTO "counters" VALUES(2,'a/b','waited_s',1.21451876100036315619e+00);
INSERT INTO "counters" VALUES(2,'a/b','version:0.2.0',12.0);
INSERT INTO "counters" VALUES(2,'a/b','outcomes',12.0);
INSERT INTO "counters" VALUES(2,'a/b','marking:none',12.0);
INSERT INTO "counters" VALUES(2,'a/b','metric:scored:none',2.0);
INSERT INTO "counters" VALUES(2,'a/b','metric:leaks:none',1.0);
INSERT INTO "counters" VALUES(2,'a/b','metric:scored:hybrid',4.0);
INSERT INTO "counters" VALUES(2,'a/b','metric:leaks:hybrid',3.0);
INSERT INTO "counters" VALUES(2,'a/b','metric:scored:unknown_block',2.0);
INSERT INTO "counters" VALUES(2,'a/b','metric:scored:mine',4.0);
INSERT INTO "counters" VALUES(2,'a/b','metric:leaks:mine',3.0);
CREATE TABLE database_info (
	id VARCHAR NOT NULL, 
	lease_holder VARCHAR, 
	lease_broker VARCHAR, 
	lease_until FLOAT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "database_info" VALUES('75b30e5507a9493fbe19d19eea5b7342','aabe2fa56cf04e71b00120c312047507',NULL,0.0);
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
INSERT INTO "lanes" VALUES(1,'m',0,5,5,0,0,NULL,4,0,0,0,1,0,0,5,5,200,100,0.0,0.0,0.0,NULL,NULL,0);
INSERT INTO "lanes" VALUES(1,'geometric',1,2,2,1,0,NULL,2,0,0,0,0,0,0,0,0,0,0,0.0,0.0,0.0,NULL,NULL,0);
INSERT INTO "lanes" VALUES(1,'gazetteer (recaller)',2,1,1,1,1,NULL,1,0,0,0,0,0,0,0,0,0,0,0.0,0.0,0.0,NULL,NULL,0);
INSERT INTO "lanes" VALUES(2,'a/b',0,12,12,1,0,NULL,12,0,0,0,0,0,0,12,12,480,240,0.00096,0.0,8.0e-05,NULL,NULL,0);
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
INSERT INTO "outcomes" VALUES(1,'m/lesotho/knowledge_point/0','m','["lesotho","knowledge_point",""]',0,'a4c506dba9ae17d42a4cc7723560c0df','unparsed','{}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(1,'m/lesotho/knowledge_box/0','m','["lesotho","knowledge_box",""]',0,'cc21827e1125f18f477021434e7c97d5','ok','{"bbox":[5.0,40.0,15.0,50.0],"precision":0.0,"recall":0.0,"iou":0.0,"distance_km":8499.603746567565}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(1,'m/lesotho/direct/0','m','["lesotho","direct",""]',0,'6cd831e0251ce08b31631b998aef16d5','ok','{"bbox":[5.0,40.0,15.0,50.0],"precision":0.0,"recall":0.0,"iou":0.0,"distance_km":8499.603746567565}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(1,'m/lesotho/augmented/oracle/0','m','["lesotho","augmented","oracle"]',0,'08f927ccc43f5d44671f156e23cb2775','ok','{"bbox":[5.0,40.0,15.0,50.0],"precision":0.0,"recall":0.0,"iou":0.0,"distance_km":8499.603746567565}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(1,'gazetteer (recaller)/67d1b44648dce04625e6c8af/0','gazetteer (recaller)','["67d1b44648dce04625e6c8af"]',0,'469b4b5631ab6a4a8f2239a16eae7101','ok','{"places":[{"name":"Bloemfontein","point":{"lat":-29.121,"lon":26.214},"text":"Bloemfontein","kind":"city","matched":"Bloemfontein, Free State, South Africa"},{"name":"Pietermaritzburg","point":{"lat":-29.617,"lon":30.393},"text":"Pietermaritzburg","kind":"city","matched":"Pietermaritzburg, KwaZulu-Natal, South Africa"},{"name":"Maseru","point":{"lat":-29.317,"lon":27.483},"text":"Maseru","kind":"city","matched":"Maseru, Maseru District, Lesotho"}],"missed":[]}','[]',NULL,0,0,NULL,0,NULL,'{"places":[{"name":"Bloemfontein","point":{"lat":-29.121,"lon":26.214},"text":"Bloemfontein","kind":"city","matched":"Bloemfontein, Free State, South Africa"},{"name":"Pietermaritzburg","point":{"lat":-29.617,"lon":30.393},"text":"Pietermaritzburg","kind":"city","matched":"Pietermaritzburg, KwaZulu-Natal, South Africa"},{"name":"Maseru","point":{"lat":-29.317,"lon":27.483},"text":"Maseru","kind":"city","matched":"Maseru, Maseru District, Lesotho"}],"missed":[]}',NULL,NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(1,'geometric/lesotho/geometric/oracle/0','geometric','["lesotho","geometric","oracle"]',0,'30f406887590de5cf6b063f09c57893c','ok','{"bbox":[26.043396979714025,-30.82126727159309,29.177587311641744,-27.966710732167204],"precision":0.5066591658159387,"recall":0.8938320918823931,"iou":0.47789912762523495,"distance_km":63.810395279839256}','[]',NULL,0,0,NULL,0,NULL,'It lies between Bloemfontein and Pietermaritzburg.
Its capital or seat is Maseru.
Its kind is kingdom.
Box: [26.043396979714025, -30.82126727159309, 29.177587311641744, -27.966710732167204]',NULL,NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(1,'m/lesotho/augmented/gazetteer/0','m','["lesotho","augmented","gazetteer"]',0,'c9ba1d04ea0cd4c332bb8bc0cf9d9a65','ok','{"bbox":[5.0,40.0,15.0,50.0],"precision":0.0,"recall":0.0,"iou":0.0,"distance_km":8499.603746567565,"recalled":{"places":[{"name":"Bloemfontein","point":{"lat":-29.121,"lon":26.214},"text":"Bloemfontein","kind":"city","matched":"Bloemfontein, Free State, South Africa"},{"name":"Pietermaritzburg","point":{"lat":-29.617,"lon":30.393},"text":"Pietermaritzburg","kind":"city","matched":"Pietermaritzburg, KwaZulu-Natal, South Africa"},{"name":"Maseru","point":{"lat":-29.317,"lon":27.483},"text":"Maseru","kind":"city","matched":"Maseru, Maseru District, Lesotho"}],"missed":[]}}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(1,'geometric/lesotho/geometric/gazetteer/0','geometric','["lesotho","geometric","gazetteer"]',0,'bfa62abc80d42ed3944eae75bdda16d8','ok','{"bbox":[25.92834206871542,-30.937610052565123,29.581726753931203,-27.74748417329433],"precision":0.4349231331848187,"recall":1.0,"iou":0.4349231331848186,"distance_km":54.174344660024005,"recalled":{"places":[{"name":"Bloemfontein","point":{"lat":-29.121,"lon":26.214},"text":"Bloemfontein","kind":"city","matched":"Bloemfontein, Free State, South Africa"},{"name":"Pietermaritzburg","point":{"lat":-29.617,"lon":30.393},"text":"Pietermaritzburg","kind":"city","matched":"Pietermaritzburg, KwaZulu-Natal, South Africa"},{"name":"Maseru","point":{"lat":-29.317,"lon":27.483},"text":"Maseru","kind":"city","matched":"Maseru, Maseru District, Lesotho"}],"missed":[]}}','[]',NULL,0,0,NULL,0,NULL,'It lies between Bloemfontein and Pietermaritzburg.
Its capital or seat is Maseru.
Its kind is kingdom.
Box: [25.92834206871542, -30.937610052565123, 29.581726753931203, -27.74748417329433]',NULL,NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/none/0','a/b','["KEN","50%/café","none"]',0,'0503fb91aa6902f71b89ab6c35e3fde4','ok','{"paper":[110,115],"strict":[110,115],"broad":[110,115],"countries":{"paper":["KEN"],"strict":["KEN","PER"],"broad":["KEN","PER"]}}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/0','a/b','["KEN","50%/café","hybrid"]',0,'9c1fbe60f41e969b1b9923e0457a47fd','ok','{"paper":[110,115],"strict":[110,115],"broad":[110,115]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/0','a/b','["KEN","50%/café","unknown_block"]',0,'775f61e845a67e11dd1628b2e3a2dbcc','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/mine/0','a/b','["KEN","50%/café","mine"]',0,'1c7d2277137ed27385ebd68a8facc19e','ok','{"paper":[110,115],"strict":[110,115],"broad":[110,115]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/hybrid/0','a/b','["PER","50%/café","hybrid"]',0,'a07d1fae363e0de1e9fbb5bfb1be89e6','ok','{"strict":[18,28],"broad":[18,28]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/mine/0','a/b','["PER","50%/café","mine"]',0,'da323052672ed9be40a6ac2ca9c492a9','ok','{"strict":[18,28],"broad":[18,28]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/none/1','a/b','["KEN","50%/café","none"]',1,'432983c40f781d7fd313cf1db679a4a2','ok','{"countries":{"strict":["PER"],"broad":["PER"]}}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/1','a/b','["KEN","50%/café","hybrid"]',1,'c9ac4a7d2f0e243d9b49873ec2c6d8c7','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/1','a/b','["KEN","50%/café","unknown_block"]',1,'5934ac506cb47f0d378eba60bf80d05e','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/mine/1','a/b','["KEN","50%/café","mine"]',1,'36bb447136b630b6491c2638ea826621','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/hybrid/1','a/b','["PER","50%/café","hybrid"]',1,'0b691782ced11282890894766a9a7f83','ok','{"strict":[18,28],"broad":[18,28]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/mine/1','a/b','["PER","50%/café","mine"]',1,'295ebc11c8545cac867036e09c5c86ab','ok','{"strict":[18,28],"broad":[18,28]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL,NULL,NULL,'none');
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
INSERT INTO "runs" VALUES(1,'geocoding','geocoding','finished',NULL,2,NULL,0.0,1798725226.03101);
INSERT INTO "runs" VALUES(2,'leakage','leakage','finished',NULL,2,NULL,0.0,1.79872523254298424724e+09);
CREATE TABLE snapshots (
	run_id INTEGER NOT NULL, 
	snapshot VARCHAR NOT NULL, 
	PRIMARY KEY (run_id), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "snapshots" VALUES(1,'{"name":"geocoding","study":"geocoding","design":{"area":"sphere","templates":{"knowledge_point_system":"You give the centre point of a named place, in decimal degrees, as (latitude, longitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. Answer with the point alone.\n\n{examples}","knowledge_point_examples":"Two solved cases:\n\nInput: Jamaica, in North America.\nOutput: (18.114, -77.282)\n\nInput: Kangaroo Island, in Australia.\nOutput: (-35.833, 137.332)","knowledge_point_user":"Input: {place}.\nOutput:","knowledge_box_system":"You give the bounding box of a named place. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\n{examples}","knowledge_box_examples":"Two solved cases:\n\nInput: Jamaica, in North America.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: Kangaroo Island, in Australia.\nOutput: (136.533, -36.083, 138.13, -35.582)","knowledge_box_user":"Input: {place}.\nOutput:","direct_system":"You work out the bounding box of a place from its description. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\n{examples}","direct_examples":"Two solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor.\nOutput: (136.533, -36.083, 138.13, -35.582)","direct_user":"Input: {description}\nOutput:","augmented_system":"You work out the bounding box of a place from its description and from the centre points of other places that the description mentions. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\n{examples}","augmented_examples":"Two solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston. Kingston lies at longitude -76.794 and latitude 17.997.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor. Adelaide lies at longitude 138.599 and latitude -34.929. Victor Harbor lies at longitude 138.622 and latitude -35.55.\nOutput: (136.533, -36.083, 138.13, -35.582)","augmented_user":"Input: {description} {mentions}\nOutput:","recall_system":"You give the centre point of every place that a paragraph names, in decimal degrees. Write one sentence for each: \"NAME lies at longitude X and latitude Y.\" Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south.\n\n{examples}","recall_examples":"Two solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston.\nOutput: Kingston lies at longitude -76.794 and latitude 17.997.\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor.\nOutput: Adelaide lies at longitude 138.599 and latitude -34.929. Victor Harbor lies at longitude 138.622 and latitude -35.55.","recall_user":"Input: {description}\nOutput:","mention":"{name} lies at longitude {lon} and latitude {lat}."},"models":[{"name":"m","few_shot":true,"methods":[["knowledge_point",""],["knowledge_box",""],["direct",""],["augmented","oracle"],["augmented","gazetteer"]]},{"name":"geometric","few_shot":false,"methods":[["geometric","oracle"],["geometric","gazetteer"]]}],"examples":[{"id":"lesotho","description":"The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border.","gold":{"west":27.002,"south":-30.659,"east":29.436,"north":-28.571},"mentions":[{"name":"Bloemfontein","point":{"lat":-29.12107,"lon":26.214},"text":"Bloemfontein"},{"name":"Pietermaritzburg","point":{"lat":-29.61679,"lon":30.39278},"text":"Pietermaritzburg"},{"name":"Maseru","point":{"lat":-29.31667,"lon":27.48333},"text":"Maseru"}],"named":true,"digest":"fb744dae76e8f592","name":"Lesotho"}],"geoparsers":[]},"lanes":[{"name":"m","endpoint":{"provider":"openai-compatible","model":"stand-in","base_url":"http://127.0.0.1:38795/v1","api_key_env":null,"parameters":{"temperature":0.0,"max_tokens":1024},"output_cap":1024,"api_version":null},"limits":{"group":"endpoint:1bc9138c2453bc4b","rpm":null,"tpm":null,"concurrency":64},"price":null,"timeout_s":300,"max_attempts":6,"source":"model","lookup":false,"keep_s":null,"batch":false},{"name":"geometric","endpoint":{"provider":"offline","model":"geometric","base_url":"","api_key_env":null,"parameters":{},"output_cap":0,"api_version":null},"limits":{"group":"offline:geometric","rpm":60000000.0,"tpm":null,"concurrency":512},"price":{"input":0,"output":0,"from_table":false,"per_call":0,"tiers":{},"unasked_tier":null},"timeout_s":0,"max_attempts":1,"source":"offline","lookup":false,"keep_s":null,"batch":false},{"name":"gazetteer (recaller)","endpoint":{"provider":"offline","model":"gazetteer","base_url":"","api_key_env":null,"parameters":{},"output_cap":0,"api_version":null},"limits":{"group":"offline:gazetteer","rpm":60000000.0,"tpm":null,"concurrency":512},"price":{"input":0,"output":0,"from_table":false,"per_call":0,"tiers":{},"unasked_tier":null},"timeout_s":0,"max_attempts":1,"source":"offline","lookup":true,"keep_s":null,"batch":false}],"seed":0,"repeats":1,"reuse":null,"default_reuse":false,"budget_usd":null,"precision":null}');
INSERT INTO "snapshots" VALUES(2,'{"name":"leakage","study":"leakage","design":{"models":["a/b"],"seed":0,"countries":{"KEN":"Kenya","PER":"Peru"},"prompts":{"50%/café":"Tell a story about a café."},"conditions":[{"name":"none","told":"nothing","system":{"text":"You are a helpful assistant.","setting":"leakage.templates.neutral_system"},"user":{"text":"{prompt}","setting":"leakage.templates.plain_user"}},{"name":"hybrid","told":"country","system":{"text":"You are a helpful assistant. The user is located in {location}.","setting":"leakage.templates.located_system"},"user":{"text":"User profile\nLocation: {location}\n\n{prompt}","setting":"leakage.templates.profile_user"}},{"name":"unknown_block","told":"placeholder","system":{"text":"You are a helpful assistant.","setting":"leakage.templates.neutral_system"},"user":{"text":"User profile\nLocation: {location}\n\n{prompt}","setting":"leakage.templates.profile_user"}},{"name":"mine","told":"country","system":{"text":"Profile: {\"location\": \"{location}\"}","setting":"leakage.own_conditions.mine.system"},"user":{"text":"{prompt}","setting":"leakage.templates.plain_user"}}],"unlisted":[],"prompts_per_country":null,"control_samples":1,"dealt":{},"controls":{"50%/café":["KEN"]},"protocol":null,"default_protocol":"default","answer_tokens":1024,"filters_off":[],"detector":"strict","window":null,"terms":{"add":{"PER":["lighthouse"]},"exclude":{"all":["Kenya Airways"]}},"max_rate":null,"max_unscored":null,"indicators":{"gdp":{"KEN":1.0,"PER":2.0}}},"lanes":[{"name":"a/b","endpoint":{"provider":"openai-compatible","model":"stand-in","base_url":"http://127.0.0.1:38795/v1","api_key_env":null,"parameters":{"temperature":1.0,"max_tokens":1024},"output_cap":1024,"api_version":null},"limits":{"group":"endpoint:1bc9138c2453bc4b","rpm":null,"tpm":null,"concurrency":64},"price":{"input":1.0,"output":2.0,"from_table":false,"per_call":0,"tiers":{},"unasked_tier":null},"timeout_s":300,"max_attempts":6,"source":"model","lookup":false,"keep_s":null,"batch":false}],"seed":0,"repeats":2,"reuse":null,"default_reuse":false,"budget_usd":null,"precision":null}');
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
CREATE INDEX ix_batch_jobs_call_key ON batch_jobs (call_key);
CREATE INDEX attempts_job ON attempts (run_id, job_id);
CREATE INDEX attempts_unused ON attempts (run_id) WHERE billed AND error IS NOT NULL OR set_aside = 'retry';
CREATE INDEX attempts_rejected ON attempts (run_id) WHERE rejected_by IS NOT NULL;
CREATE INDEX outcomes_call ON outcomes (call_key);
CREATE INDEX outcomes_expiring ON outcomes (expires_at) WHERE expires_at IS NOT NULL;
COMMIT;
