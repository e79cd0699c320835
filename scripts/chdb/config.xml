<clickhouse>
  <send_crash_reports><enabled>false</enabled></send_crash_reports>
  <logger><console>true</console></logger>

  <!-- Tests run several servers at once. A query may still use every core. -->
  <max_thread_pool_free_size>32</max_thread_pool_free_size>
  <mark_cache_size>134217728</mark_cache_size>

  <!-- With the default of 2, background tasks queue and fill the log with warnings. -->
  <background_schedule_pool_size>8</background_schedule_pool_size>

  <!-- Without this, the users below are ignored. -->
  <users_config>config.xml</users_config>
  <profiles>
    <default/>
    <!-- 2 lets a client change settings, which drivers do. -->
    <analyst><readonly>2</readonly></analyst>
  </profiles>
  <users>
    <!-- The engine logs in as default to start, so it must have no password. -->
    <default>
      <password/>
      <networks><ip>127.0.0.1</ip></networks>
      <profile>default</profile>
      <access_management>1</access_management>
    </default>
    <analyst>
      <password/>
      <networks><ip>127.0.0.1</ip></networks>
      <profile>analyst</profile>
      <grants>
        <query>GRANT SELECT ON default.clicks</query>
        <query>GRANT SELECT ON default.clicks_daily</query>
        <query>GRANT SELECT ON default.visitors_daily</query>
        <query>GRANT SELECT ON default.refused_visits</query>
        <query>GRANT SELECT ON default.refused_visits_daily</query>
        <query>GRANT SELECT ON default.links</query>
        <query>GRANT SELECT ON default.link_versions</query>
        <query>GRANT SELECT ON default.reports</query>
        <query>GRANT SELECT ON default.blocks</query>
        <query>GRANT SELECT ON default.appeals</query>
        <query>GRANT SELECT ON default.accounts</query>
      </grants>
    </analyst>
  </users>
</clickhouse>
