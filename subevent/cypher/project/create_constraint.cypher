CREATE CONSTRAINT subevent_<<name>>_<<key>> IF NOT EXISTS FOR (n:<<label>>) REQUIRE n.<<key>> IS UNIQUE
