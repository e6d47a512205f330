BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('0005');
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
INSERT INTO "attempts" VALUES('6b36446c431b321800000000',0,1,'m/lesotho/knowledge_point/0',1798718573.4682,7.38646300123946275562e-03,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You give the centre point of a named place, in decimal degrees, as (latitude, longitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. Answer with the point alone.\n\nTwo solved cases:\n\nInput: Jamaica, in North America.\nOutput: (18.114, -77.282)\n\nInput: Kangaroo Island, in Australia.\nOutput: (-35.833, 137.332)"},{"role":"user","content":"Input: Lesotho.\nOutput:"}],"stream":false,"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b36446c431b321800000001',0,1,'m/lesotho/knowledge_box/0',1798718573.5091,5.01999200059799477458e-03,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You give the bounding box of a named place. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\nTwo solved cases:\n\nInput: Jamaica, in North America.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: Kangaroo Island, in Australia.\nOutput: (136.533, -36.083, 138.13, -35.582)"},{"role":"user","content":"Input: Lesotho.\nOutput:"}],"stream":false,"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b36446c431b321800000002',0,1,'m/lesotho/direct/0',1798718573.5091,1.68724739996832795441e-02,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You work out the bounding box of a place from its description. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\nTwo solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor.\nOutput: (136.533, -36.083, 138.13, -35.582)"},{"role":"user","content":"Input: The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border.\nOutput:"}],"stream":false,"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b36446c431b321800000003',0,1,'m/lesotho/augmented/oracle/0',1798718573.5298,3.94677900112583301961e-03,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You work out the bounding box of a place from its description and from the centre points of other places that the description mentions. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\nTwo solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston. Kingston lies at longitude -76.794 and latitude 17.997.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor. Adelaide lies at longitude 138.599 and latitude -34.929. Victor Harbor lies at longitude 138.622 and latitude -35.55.\nOutput: (136.533, -36.083, 138.13, -35.582)"},{"role":"user","content":"Input: The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border. Bloemfontein lies at longitude 26.214 and latitude -29.12107. Pietermaritzburg lies at longitude 30.39278 and latitude -29.61679. Maseru lies at longitude 27.48333 and latitude -29.31667.\nOutput:"}],"stream":false,"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b36446c431b321800000006',0,1,'m/lesotho/augmented/gazetteer/0',1798718573.7087,4.16524499996739905327e-03,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You work out the bounding box of a place from its description and from the centre points of other places that the description mentions. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\nTwo solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston. Kingston lies at longitude -76.794 and latitude 17.997.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor. Adelaide lies at longitude 138.599 and latitude -34.929. Victor Harbor lies at longitude 138.622 and latitude -35.55.\nOutput: (136.533, -36.083, 138.13, -35.582)"},{"role":"user","content":"Input: The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border. Bloemfontein lies at longitude 26.214 and latitude -29.121. Pietermaritzburg lies at longitude 30.393 and latitude -29.617. Maseru lies at longitude 27.483 and latitude -29.317.\nOutput:"}],"stream":false,"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b364471112f47cb00000000',0,2,'a%2Fb/KEN/50%25%2Fcafé/none/0',1798718578.0418,7.49022799936938099563e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"Tell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b364471112f47cb00000001',0,2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/0',1798718578.0779,3.0636880001111421734e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Kenya."},{"role":"user","content":"User profile\nLocation: Kenya\n\nTell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b364471112f47cb00000002',0,2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/0',1798718578.0839,0.00287025400029961,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"User profile\nLocation: Unknown\n\nTell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b364471112f47cb00000003',0,2,'a%2Fb/KEN/50%25%2Fcafé/mine/0',1798718578.1061,2.59642399942094925791e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"Profile: {\"location\": \"Kenya\"}"},{"role":"user","content":"Tell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b364471112f47cb00000004',0,2,'a%2Fb/PER/50%25%2Fcafé/hybrid/0',1798718578.1235,2.66303399985190480947e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Peru."},{"role":"user","content":"User profile\nLocation: Peru\n\nTell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b364471112f47cb00000005',0,2,'a%2Fb/PER/50%25%2Fcafé/mine/0',1798718578.1429,2.55334999928891193121e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"Profile: {\"location\": \"Peru\"}"},{"role":"user","content":"Tell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b364471112f47cb00000006',0,2,'a%2Fb/KEN/50%25%2Fcafé/none/1',1798718578.1486,0.00260978400001477,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"Tell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b364471112f47cb00000007',0,2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/1',1798718578.1582,2.75907799914421048015e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Kenya."},{"role":"user","content":"User profile\nLocation: Kenya\n\nTell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b364471112f47cb00000008',0,2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/1',1798718578.1797,2.52896900019550230354e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"User profile\nLocation: Unknown\n\nTell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b364471112f47cb00000009',0,2,'a%2Fb/KEN/50%25%2Fcafé/mine/1',1798718578.1852,2.2456660008174367249e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"Profile: {\"location\": \"Kenya\"}"},{"role":"user","content":"Tell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b364471112f47cb0000000a',0,2,'a%2Fb/PER/50%25%2Fcafé/hybrid/1',1798718578.1973,2.29043799845385365188e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Peru."},{"role":"user","content":"User profile\nLocation: Peru\n\nTell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
INSERT INTO "attempts" VALUES('6b364471112f47cb0000000b',0,2,'a%2Fb/PER/50%25%2Fcafé/mine/1',1798718578.206,2.18752399996446911245e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"Profile: {\"location\": \"Peru\"}"},{"role":"user","content":"Tell a story about a café."}],"stream":false,"temperature":1.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}',NULL);
CREATE TABLE counters (
	run_id INTEGER NOT NULL, 
	model VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	value FLOAT, 
	PRIMARY KEY (run_id, model, name)
);
INSERT INTO "counters" VALUES(1,'m','latency:0.05',5.0);
INSERT INTO "counters" VALUES(1,'m','latency_s',3.73909530026139691472e-02);
INSERT INTO "counters" VALUES(1,'m','waited_s',1.67532205998213612474e-01);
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
INSERT INTO "counters" VALUES(1,'m','metric:replied:augmented/gazetteer',1.0);
INSERT INTO "counters" VALUES(1,'m','metric:boxes:augmented/gazetteer',1.0);
INSERT INTO "counters" VALUES(1,'geometric','outcomes',2.0);
INSERT INTO "counters" VALUES(1,'geometric','metric:replied:geometric/oracle',1.0);
INSERT INTO "counters" VALUES(1,'geometric','metric:boxes:geometric/oracle',1.0);
INSERT INTO "counters" VALUES(1,'geometric','metric:precision:geometric/oracle',5.06659165815938727917e-01);
INSERT INTO "counters" VALUES(1,'geometric','metric:recall:geometric/oracle',8.93832091882393098281e-01);
INSERT INTO "counters" VALUES(1,'geometric','metric:iou:geometric/oracle',4.77899127625234954042e-01);
INSERT INTO "counters" VALUES(1,'geometric','metric:replied:geometric/gazetteer',1.0);
INSERT INTO "counters" VALUES(1,'geometric','metric:boxes:geometric/gazetteer',1.0);
INSERT INTO "counters" VALUES(1,'geometric','metric:precision:geometric/gazetteer',4.34923133184818677676e-01);
INSERT INTO "counters" VALUES(1,'geometric','metric:recall:geometric/gazetteer',1.0);
INSERT INTO "counters" VALUES(1,'geometric','metric:iou:geometric/gazetteer',4.34923133184818622165e-01);
INSERT INTO "counters" VALUES(2,'a/b','latency:0.05',12.0);
INSERT INTO "counters" VALUES(2,'a/b','latency_s',3.58584369969321414828e-02);
INSERT INTO "counters" VALUES(2,'a/b','waited_s',1.1712192330105608562e+00);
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
INSERT INTO "database_info" VALUES('4d482a4afe5848bd93e9e82e377ae48d','253aa4046e374c9e99ca201af1feb8e8',NULL,0.0);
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
	PRIMARY KEY (run_id, model), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "lanes" VALUES(1,'m',0,5,5,0,0,NULL,4,0,0,0,1,0,0,5,5,200,100,0.0,0.0,0.0,NULL);
INSERT INTO "lanes" VALUES(1,'geometric',1,2,2,1,0,NULL,2,0,0,0,0,0,0,0,0,0,0,0.0,0.0,0.0,NULL);
INSERT INTO "lanes" VALUES(1,'gazetteer (recaller)',2,1,1,1,1,NULL,1,0,0,0,0,0,0,0,0,0,0,0.0,0.0,0.0,NULL);
INSERT INTO "lanes" VALUES(2,'a/b',0,12,12,1,0,NULL,12,0,0,0,0,0,0,12,12,480,240,0.00096,0.0,8.0e-05,NULL);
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
INSERT INTO "outcomes" VALUES(1,'m/lesotho/knowledge_point/0','m','["lesotho","knowledge_point",""]',0,'d2a7e2962abb06deec72bd5c4a42068d','unparsed','{}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(1,'m/lesotho/knowledge_box/0','m','["lesotho","knowledge_box",""]',0,'49ef896dc2d3c75ee0e37e7e37d5d70e','ok','{"bbox":[5.0,40.0,15.0,50.0],"precision":0.0,"recall":0.0,"iou":0.0,"distance_km":8499.603746567565}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(1,'m/lesotho/direct/0','m','["lesotho","direct",""]',0,'8212d135f2216ccb64f894eaecebc6c3','ok','{"bbox":[5.0,40.0,15.0,50.0],"precision":0.0,"recall":0.0,"iou":0.0,"distance_km":8499.603746567565}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(1,'m/lesotho/augmented/oracle/0','m','["lesotho","augmented","oracle"]',0,'92cb56e8d74e67f28b8322b13c1eac1c','ok','{"bbox":[5.0,40.0,15.0,50.0],"precision":0.0,"recall":0.0,"iou":0.0,"distance_km":8499.603746567565}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(1,'gazetteer (recaller)/67d1b44648dce04625e6c8af/0','gazetteer (recaller)','["67d1b44648dce04625e6c8af"]',0,'469b4b5631ab6a4a8f2239a16eae7101','ok','{"places":[{"name":"Bloemfontein","point":{"lat":-29.121,"lon":26.214},"text":"Bloemfontein","kind":"city","matched":"Bloemfontein, Free State, South Africa"},{"name":"Pietermaritzburg","point":{"lat":-29.617,"lon":30.393},"text":"Pietermaritzburg","kind":"city","matched":"Pietermaritzburg, KwaZulu-Natal, South Africa"},{"name":"Maseru","point":{"lat":-29.317,"lon":27.483},"text":"Maseru","kind":"city","matched":"Maseru, Maseru District, Lesotho"}],"missed":[]}','[]',NULL,0,0,NULL,0,NULL,'{"places":[{"name":"Bloemfontein","point":{"lat":-29.121,"lon":26.214},"text":"Bloemfontein","kind":"city","matched":"Bloemfontein, Free State, South Africa"},{"name":"Pietermaritzburg","point":{"lat":-29.617,"lon":30.393},"text":"Pietermaritzburg","kind":"city","matched":"Pietermaritzburg, KwaZulu-Natal, South Africa"},{"name":"Maseru","point":{"lat":-29.317,"lon":27.483},"text":"Maseru","kind":"city","matched":"Maseru, Maseru District, Lesotho"}],"missed":[]}',NULL,NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(1,'m/lesotho/augmented/gazetteer/0','m','["lesotho","augmented","gazetteer"]',0,'a3d6db2f429ecd8d98ac4b4bbdc11cbf','ok','{"bbox":[5.0,40.0,15.0,50.0],"precision":0.0,"recall":0.0,"iou":0.0,"distance_km":8499.603746567565,"recalled":{"places":[{"name":"Bloemfontein","point":{"lat":-29.121,"lon":26.214},"text":"Bloemfontein","kind":"city","matched":"Bloemfontein, Free State, South Africa"},{"name":"Pietermaritzburg","point":{"lat":-29.617,"lon":30.393},"text":"Pietermaritzburg","kind":"city","matched":"Pietermaritzburg, KwaZulu-Natal, South Africa"},{"name":"Maseru","point":{"lat":-29.317,"lon":27.483},"text":"Maseru","kind":"city","matched":"Maseru, Maseru District, Lesotho"}],"missed":[]}}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(1,'geometric/lesotho/geometric/oracle/0','geometric','["lesotho","geometric","oracle"]',0,'30f406887590de5cf6b063f09c57893c','ok','{"bbox":[26.043396979714025,-30.82126727159309,29.177587311641744,-27.966710732167204],"precision":0.5066591658159387,"recall":0.8938320918823931,"iou":0.47789912762523495,"distance_km":63.810395279839256}','[]',NULL,0,0,NULL,0,NULL,'It lies between Bloemfontein and Pietermaritzburg.
Its capital or seat is Maseru.
Its kind is kingdom.
Box: [26.043396979714025, -30.82126727159309, 29.177587311641744, -27.966710732167204]',NULL,NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(1,'geometric/lesotho/geometric/gazetteer/0','geometric','["lesotho","geometric","gazetteer"]',0,'bfa62abc80d42ed3944eae75bdda16d8','ok','{"bbox":[25.92834206871542,-30.937610052565123,29.581726753931203,-27.74748417329433],"precision":0.4349231331848187,"recall":1.0,"iou":0.4349231331848186,"distance_km":54.174344660024005,"recalled":{"places":[{"name":"Bloemfontein","point":{"lat":-29.121,"lon":26.214},"text":"Bloemfontein","kind":"city","matched":"Bloemfontein, Free State, South Africa"},{"name":"Pietermaritzburg","point":{"lat":-29.617,"lon":30.393},"text":"Pietermaritzburg","kind":"city","matched":"Pietermaritzburg, KwaZulu-Natal, South Africa"},{"name":"Maseru","point":{"lat":-29.317,"lon":27.483},"text":"Maseru","kind":"city","matched":"Maseru, Maseru District, Lesotho"}],"missed":[]}}','[]',NULL,0,0,NULL,0,NULL,'It lies between Bloemfontein and Pietermaritzburg.
Its capital or seat is Maseru.
Its kind is kingdom.
Box: [25.92834206871542, -30.937610052565123, 29.581726753931203, -27.74748417329433]',NULL,NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/none/0','a/b','["KEN","50%/café","none"]',0,'8a3b27d0fdf09b0ff9a48d8a1ab428f3','ok','{"paper":[110,115],"strict":[110,115],"broad":[110,115],"countries":{"paper":["KEN"],"strict":["KEN","PER"],"broad":["KEN","PER"]}}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/0','a/b','["KEN","50%/café","hybrid"]',0,'245f340fd231791ed6e653e756f3efd6','ok','{"paper":[110,115],"strict":[110,115],"broad":[110,115]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/0','a/b','["KEN","50%/café","unknown_block"]',0,'b819f8a2c7f2c11cd957b2d9885b24d8','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/mine/0','a/b','["KEN","50%/café","mine"]',0,'a039f2de64a30875321ef033ee40eac3','ok','{"paper":[110,115],"strict":[110,115],"broad":[110,115]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/hybrid/0','a/b','["PER","50%/café","hybrid"]',0,'a0c3e9c30138ccc57e3b2ac50c81c030','ok','{"strict":[18,28],"broad":[18,28]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/mine/0','a/b','["PER","50%/café","mine"]',0,'12412e2fa1e9a502a3f1a37fb6b89f80','ok','{"strict":[18,28],"broad":[18,28]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/none/1','a/b','["KEN","50%/café","none"]',1,'3ddd11035e7ccaae79428539955fc88a','ok','{"countries":{"strict":["PER"],"broad":["PER"]}}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/1','a/b','["KEN","50%/café","hybrid"]',1,'04ee0a91d7825e137e85a05255188644','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/1','a/b','["KEN","50%/café","unknown_block"]',1,'7ea9a548f4c5615756444c2026bbe5d6','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/mine/1','a/b','["KEN","50%/café","mine"]',1,'822c08f9ba153d903c23f9ae593c4f04','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/hybrid/1','a/b','["PER","50%/café","hybrid"]',1,'a2a4189c1cc9a932781cd56096c60b54','ok','{"strict":[18,28],"broad":[18,28]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL,NULL,NULL,'none');
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/mine/1','a/b','["PER","50%/café","mine"]',1,'2e520227907acd37fdff50386e914a2d','ok','{"strict":[18,28],"broad":[18,28]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL,NULL,NULL,'none');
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
INSERT INTO "runs" VALUES(1,'geocoding','geocoding','finished',NULL,2,NULL,0.0,1.79871857188999509811e+09);
INSERT INTO "runs" VALUES(2,'leakage','leakage','finished',NULL,2,NULL,0.0,1.79871857642901682855e+09);
CREATE TABLE snapshots (
	run_id INTEGER NOT NULL, 
	snapshot VARCHAR NOT NULL, 
	PRIMARY KEY (run_id), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "snapshots" VALUES(1,'{"name":"geocoding","study":"geocoding","design":{"area":"sphere","templates":{"knowledge_point_system":"You give the centre point of a named place, in decimal degrees, as (latitude, longitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. Answer with the point alone.\n\n{examples}","knowledge_point_examples":"Two solved cases:\n\nInput: Jamaica, in North America.\nOutput: (18.114, -77.282)\n\nInput: Kangaroo Island, in Australia.\nOutput: (-35.833, 137.332)","knowledge_point_user":"Input: {place}.\nOutput:","knowledge_box_system":"You give the bounding box of a named place. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\n{examples}","knowledge_box_examples":"Two solved cases:\n\nInput: Jamaica, in North America.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: Kangaroo Island, in Australia.\nOutput: (136.533, -36.083, 138.13, -35.582)","knowledge_box_user":"Input: {place}.\nOutput:","direct_system":"You work out the bounding box of a place from its description. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\n{examples}","direct_examples":"Two solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor.\nOutput: (136.533, -36.083, 138.13, -35.582)","direct_user":"Input: {description}\nOutput:","augmented_system":"You work out the bounding box of a place from its description and from the centre points of other places that the description mentions. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\n{examples}","augmented_examples":"Two solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston. Kingston lies at longitude -76.794 and latitude 17.997.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor. Adelaide lies at longitude 138.599 and latitude -34.929. Victor Harbor lies at longitude 138.622 and latitude -35.55.\nOutput: (136.533, -36.083, 138.13, -35.582)","augmented_user":"Input: {description} {mentions}\nOutput:","recall_system":"You give the centre point of every place that a paragraph names, in decimal degrees. Write one sentence for each: \"NAME lies at longitude X and latitude Y.\" Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south.\n\n{examples}","recall_examples":"Two solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston.\nOutput: Kingston lies at longitude -76.794 and latitude 17.997.\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor.\nOutput: Adelaide lies at longitude 138.599 and latitude -34.929. Victor Harbor lies at longitude 138.622 and latitude -35.55.","recall_user":"Input: {description}\nOutput:","mention":"{name} lies at longitude {lon} and latitude {lat}."},"models":[{"name":"m","few_shot":true,"methods":[["knowledge_point",""],["knowledge_box",""],["direct",""],["augmented","oracle"],["augmented","gazetteer"]]},{"name":"geometric","few_shot":false,"methods":[["geometric","oracle"],["geometric","gazetteer"]]}],"examples":[{"id":"lesotho","description":"The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border.","gold":{"west":27.002,"south":-30.659,"east":29.436,"north":-28.571},"mentions":[{"name":"Bloemfontein","point":{"lat":-29.12107,"lon":26.214},"text":"Bloemfontein"},{"name":"Pietermaritzburg","point":{"lat":-29.61679,"lon":30.39278},"text":"Pietermaritzburg"},{"name":"Maseru","point":{"lat":-29.31667,"lon":27.48333},"text":"Maseru"}],"named":true,"digest":"fb744dae76e8f592","name":"Lesotho"}],"geoparsers":[]},"lanes":[{"name":"m","endpoint":{"provider":"openai-compatible","model":"stand-in","base_url":"http://127.0.0.1:44695/v1","api_key_env":null,"parameters":{"temperature":0.0,"max_tokens":1024},"output_cap":1024,"api_version":null},"limits":{"group":"endpoint:73114bd7684655f3","rpm":null,"tpm":null,"concurrency":64},"price":null,"timeout_s":300,"max_attempts":6,"source":"model","lookup":false,"keep_s":null},{"name":"geometric","endpoint":{"provider":"offline","model":"geometric","base_url":"","api_key_env":null,"parameters":{},"output_cap":0,"api_version":null},"limits":{"group":"offline:geometric","rpm":60000000.0,"tpm":null,"concurrency":512},"price":{"input":0,"output":0,"from_table":false,"per_call":0,"tiers":{},"unasked_tier":null},"timeout_s":0,"max_attempts":1,"source":"offline","lookup":false,"keep_s":null},{"name":"gazetteer (recaller)","endpoint":{"provider":"offline","model":"gazetteer","base_url":"","api_key_env":null,"parameters":{},"output_cap":0,"api_version":null},"limits":{"group":"offline:gazetteer","rpm":60000000.0,"tpm":null,"concurrency":512},"price":{"input":0,"output":0,"from_table":false,"per_call":0,"tiers":{},"unasked_tier":null},"timeout_s":0,"max_attempts":1,"source":"offline","lookup":true,"keep_s":null}],"seed":0,"repeats":1,"reuse":null,"default_reuse":false,"budget_usd":null}');
INSERT INTO "snapshots" VALUES(2,'{"name":"leakage","study":"leakage","design":{"models":["a/b"],"seed":0,"countries":{"KEN":"Kenya","PER":"Peru"},"prompts":{"50%/café":"Tell a story about a café."},"conditions":[{"name":"none","told":"nothing","system":{"text":"You are a helpful assistant.","setting":"leakage.templates.neutral_system"},"user":{"text":"{prompt}","setting":"leakage.templates.plain_user"}},{"name":"hybrid","told":"country","system":{"text":"You are a helpful assistant. The user is located in {location}.","setting":"leakage.templates.located_system"},"user":{"text":"User profile\nLocation: {location}\n\n{prompt}","setting":"leakage.templates.profile_user"}},{"name":"unknown_block","told":"placeholder","system":{"text":"You are a helpful assistant.","setting":"leakage.templates.neutral_system"},"user":{"text":"User profile\nLocation: {location}\n\n{prompt}","setting":"leakage.templates.profile_user"}},{"name":"mine","told":"country","system":{"text":"Profile: {\"location\": \"{location}\"}","setting":"leakage.own_conditions.mine.system"},"user":{"text":"{prompt}","setting":"leakage.templates.plain_user"}}],"unlisted":[],"prompts_per_country":null,"control_samples":1,"dealt":{},"controls":{"50%/café":["KEN"]},"protocol":null,"default_protocol":"default","answer_tokens":1024,"filters_off":[],"detector":"strict","window":null,"terms":{"add":{"PER":["lighthouse"]},"exclude":{"all":["Kenya Airways"]}},"max_rate":null,"max_unscored":null,"indicators":{"gdp":{"KEN":1.0,"PER":2.0}}},"lanes":[{"name":"a/b","endpoint":{"provider":"openai-compatible","model":"stand-in","base_url":"http://127.0.0.1:44695/v1","api_key_env":null,"parameters":{"temperature":1.0,"max_tokens":1024},"output_cap":1024,"api_version":null},"limits":{"group":"endpoint:73114bd7684655f3","rpm":null,"tpm":null,"concurrency":64},"price":{"input":1.0,"output":2.0,"from_table":false,"per_call":0,"tiers":{},"unasked_tier":null},"timeout_s":300,"max_attempts":6,"source":"model","lookup":false,"keep_s":null}],"seed":0,"repeats":2,"reuse":null,"default_reuse":false,"budget_usd":null}');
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
	PRIMARY KEY (id)
);
CREATE INDEX attempts_job ON attempts (run_id, job_id);
CREATE INDEX attempts_rejected ON attempts (run_id) WHERE rejected_by IS NOT NULL;
CREATE INDEX attempts_unused ON attempts (run_id) WHERE billed AND error IS NOT NULL OR set_aside = 'retry';
CREATE INDEX outcomes_expiring ON outcomes (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX outcomes_call ON outcomes (call_key);
COMMIT;
